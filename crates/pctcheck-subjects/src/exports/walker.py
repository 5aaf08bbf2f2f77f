"""Answers the requests of exports/mod.rs: the modules of a package, and the functions of one of those."""

import functools
import importlib
import importlib.util
import inspect
import json
import os
import re
from pathlib import Path
from typing import Iterator

NOT_THE_LIBRARY = re.compile(
    r"tests?|test_.*|.*_test|conftest|setup|noxfile|__main__|docs?|examples?|bench(marks?)?|build|_?vendor(ed)?"
)
DEFINITION = re.compile(
    r"^(?: {0,4}|\t)def (\w+)|^(\w+) *(?::.*)?=|^from [\w.]*\b_[\w.]+ import (\([^)]*\)|.*)", re.MULTILINE
)


def modules_in(path: Path, name: str) -> "Iterator[dict[str, object]]":
    """The module at `path` and those below it, with the names that each defines. None is imported."""
    source = path / "__init__.py" if path.is_dir() else path
    if source.suffix == ".py" and source.exists():
        definitions = DEFINITION.findall(source.read_text("utf-8", "replace"))
        yield {"name": name, "defines": re.findall(r"\w+", " ".join(map(" ".join, definitions)))}
    elif source.suffix in (".so", ".pyd"):
        yield {"name": name}
    for child, stem in children(path):
        yield from modules_in(child, f"{name}.{stem}")


def children(folder: Path) -> "Iterator[tuple[Path, str]]":
    for child in sorted(folder.iterdir()) if folder.is_dir() else []:
        stem = child.name if child.is_dir() else child.name.partition(".")[0]
        if stem.isidentifier() and not stem.startswith("__") and not NOT_THE_LIBRARY.fullmatch(stem):
            yield child, stem


def modules(name: str, home: Path) -> "list[dict[str, object]]":
    if not name:
        if any((home / "src").glob("*.py")) or any((home / "src").glob("*/*.py")):
            roots = list(children(home / "src"))
        else:
            roots = [it for it in children(home) if it[0].suffix == ".py" or (it[0] / "__init__.py").exists()]
        return [module for path, stem in roots for module in modules_in(path, stem)]
    spec = importlib.util.find_spec(name)
    if spec is None:
        raise ModuleNotFoundError(f"No module named {name!r}")
    below = [module for path in spec.submodule_search_locations or [] for module in modules_in(Path(path), name)]
    return [{"name": name}, *(module for module in below if module["name"] != name)]


def is_private(path: str) -> bool:
    return any(part.startswith("_") for part in path.split(".")[1:])


def belongs(value: object, module: str) -> bool:
    """Whether `module` is where users get it from, and does not only use it."""
    origin = None if isinstance(value, functools.partial) else getattr(value, "__module__", None)
    if not isinstance(origin, str) or f"{origin}.".startswith(f"{module}."):
        return True
    root, own_root = (name.partition(".")[0].lstrip("_") for name in (origin, module))
    is_instance = not inspect.isroutine(value) and not inspect.isclass(value)
    return root == own_root and (is_instance or origin.startswith("_") or is_private(origin))


def functions(module: str) -> "Iterator[tuple[list[str], object]]":
    for name, value in list(vars(importlib.import_module(module)).items()):
        # A lazy proxy may raise at any question.
        try:
            if not callable(value) or not belongs(value, module):
                continue
            if not inspect.isclass(value):
                yield [name], value
                continue
            for key, member in vars(value).items():
                if isinstance(member, (staticmethod, classmethod)):
                    yield [name, key], member.__func__
        except Exception:
            continue


def exports(module: str) -> "list[dict[str, object]]":
    return [
        {
            "holders": module.split(".") + path[:-1],
            "name": path[-1],
            "import": f"import {module}",
            "callee": ".".join([module, *path]),
            "is_private": is_private(".".join([module, *path])),
            "identity": f"{os.getpid()}:{id(value)}",
        }
        for path, value in functions(module)
    ]


def answer(request: str, home: str) -> None:
    wanted, name, file = json.loads(request)
    Path(file).write_text(json.dumps(modules(name, Path(home)) if wanted == "modules" else exports(name)))
