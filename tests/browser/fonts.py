"""The fonts that the browsers under test can see, so that no result depends on the machine's.

That is Roboto alone, as on Android and ChromeOS. To try another, name its folder in FONTS.
"""

import os
from importlib.resources import files
from xml.sax.saxutils import escape

# Hinting would round each letter's width in a way that differs between versions of FreeType.
_CONFIGURATION = """<fontconfig>
  <dir>{fonts}</dir>
  <cachedir>{cache}</cachedir>
  <match target="font"><edit name="hinting"><bool>false</bool></edit></match>
</fontconfig>"""


def font_folder():
    return os.environ.get("FONTS") or str(files("font_roboto") / "files")


def write_font_configuration(folder):
    """Gives the value for FONTCONFIG_FILE."""
    path = folder / "fonts.conf"
    path.write_text(_CONFIGURATION.format(fonts=escape(font_folder()), cache=escape(str(folder))))
    return str(path)
