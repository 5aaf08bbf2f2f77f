"""Prints the name and the version of each distribution that the code in its arguments imports."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from importlib import metadata, util
from pathlib import Path


def imported(code: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
        elif isinstance(node, ast.Call) and ast.unparse(node.func) == "__import__":
            yield from (str(name.value) for name in node.args[:1] if isinstance(name, ast.Constant))


def provides(distribution: metadata.Distribution, module: str) -> bool:
    """Whether it is what an import gets, and not shadowed by a file of the same name."""
    spec = util.find_spec(module)
    origin = Path(spec.origin).resolve() if spec and spec.origin else None
    is_editable = '"editable": true' in (distribution.read_text("direct_url.json") or "")
    return is_editable or any(Path(file.locate()).resolve() == origin for file in distribution.files or [])


def main(setup: str, expression: str) -> None:
    modules = {name.partition(".")[0] for code in (setup, f"(\n{expression}\n)") for name in imported(code)}
    names = metadata.packages_distributions()
    for module in sorted(modules & names.keys()):
        for distribution in map(metadata.distribution, set(names[module])):
            if provides(distribution, module):
                print(distribution.name, distribution.version)


main(*sys.argv[1:])
