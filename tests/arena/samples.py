"""Commands that run small bots."""

import shlex
import sys
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = shlex.join([sys.executable, "-S", str(DOCS / "my_bot.py")])
FIRST_FREE = "print(json.dumps(dict(zip(('row', 'column'), divmod(marks.find('.'), side)))))"


def program(fire=FIRST_FREE, deploy="print('{}')"):
    source = f"""
import json, os, sys, time
for line in sys.stdin:
    position = json.loads(line)
    marks, side = "".join(position["board"]), len(position["board"])
    if position["ask"] == "deploy": {deploy}
    else: {fire}
"""
    return shlex.join([sys.executable, "-Sc", source])
