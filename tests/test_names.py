"""One name for one thing."""

import ast
from collections import defaultdict
from pathlib import Path

import battle


def test_no_class_name_is_defined_twice():
    root, homes = Path(battle.__file__).parent, defaultdict(list)
    for path in root.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(str(path.relative_to(root)))
    assert homes["CoopFactory"] == ["coop/server/factory.py"]
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
