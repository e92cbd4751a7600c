"""Joins the client's ES modules into one script, each time the server starts.

A browser fetches six files at a time, so on a slow link sixty modules take longer in round trips
than in bytes. Each module becomes a function that runs once, in the order in which the browser
would have run it. That keeps its meaning as long as no two modules import each other and no export
is ever reassigned; whatever could break this is refused.
"""

import json
import posixpath
import re
from collections.abc import Mapping

_IMPORT = re.compile(r'^import (?:(\{[^}]*\}|\* as [\w$]+) from )?"(\.[^"]+)";', re.MULTILINE)
_DECLARATION = re.compile(
    r"^export ((?:(?:async )?function\*?|class|const) ([\w$]+))", re.MULTILINE
)
_EXPORT_LIST = re.compile(r"^export \{([^}]*)\};", re.MULTILINE)
_ANY_OTHER = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)
# Only comments that have their lines to themselves. They would be nearly a quarter of the download.
_COMMENT = re.compile(r"^[ \t]*(?://.*|/\*(?:(?!\*/)[\s\S])*\*/\r?)\n", re.MULTILINE)
_RENAMED = re.compile(r"([\w$]+) as ([\w$]+)")


class UnjoinableModule(Exception):
    pass


def join_modules(sources: Mapping[str, bytes], entry: str) -> bytes:
    """`entry` and all that it imports, as a module to be served from the same folder."""
    joined: dict[str, str] = {}

    def add(path: str, importers: tuple[str, ...]) -> None:
        chain = " imports ".join((*importers, path))
        if path in importers:
            raise UnjoinableModule(f"Modules may not import each other: {chain}.")
        if path not in sources:
            raise UnjoinableModule(f"{chain}, which does not exist.")
        if path not in joined:
            source = _without_comments(path, sources[path].decode())
            for _, target in _IMPORT.findall(source):
                add(_resolve(path, target), (*importers, path))
            joined[path] = _as_function(path, source)

    add(entry, ())
    return f"const $modules = {{}};\n{''.join(joined.values())}".encode()


def _without_comments(path: str, source: str) -> str:
    source = _COMMENT.sub("", source)
    # In a template of several lines, text that looks like a comment would have gone too.
    if line := next((line for line in source.splitlines() if line.count("`") % 2), None):
        raise UnjoinableModule(f"{path} has `{line}`. A template must end on its first line.")
    return source


def _as_function(path: str, source: str) -> str:
    exports = [name for _, name in _DECLARATION.findall(source)]
    exports += [
        _RENAMED.sub(r"\2: \1", names).strip(" ,\r\n") for names in _EXPORT_LIST.findall(source)
    ]
    # Imports are hoisted, wherever they stand.
    imports = "".join(
        f"const {_pattern(names)} = {_exports_of(_resolve(path, target))};\n"
        for names, target in _IMPORT.findall(source)
        if names
    )
    body = _EXPORT_LIST.sub("", _DECLARATION.sub(r"\1", _IMPORT.sub("", source)))
    if other := _ANY_OTHER.search(body):
        raise UnjoinableModule(
            f"{path} has `{other[0]}`. Only named imports, and exports of a function, a class "
            "or a const, can be joined."
        )
    body = body.replace("import.meta.url", f"new URL({json.dumps(path)}, import.meta.url).href")
    return (
        f"{_exports_of(path)} = await (async () => {{\n{imports}{body.strip()}\n"
        f"return {{ {', '.join(filter(None, exports))} }};\n}})();\n"
    )


def _pattern(names: str) -> str:
    return _RENAMED.sub(r"\1: \2", names.removeprefix("* as "))


def _exports_of(path: str) -> str:
    return f"$modules[{json.dumps(path)}]"


def _resolve(importer: str, target: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), target))
