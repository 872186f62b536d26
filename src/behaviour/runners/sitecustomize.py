"""Makes Python import a project from its scratch copy, however the project was installed.

Python loads this file at start-up, after the path files and finders of editable installs.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

TREE = Path(os.environ["NOWRECK_TREE"])
COPY = Path(os.environ["NOWRECK_COPY"])
SOURCES = [str(Path.cwd() / "src"), str(COPY / "src")]


def in_copy(path: str) -> Path | None:
    """Where the copy has this path, if it is the working tree's own code."""
    real = Path(path).resolve()
    if COPY == TREE or COPY in real.parents or "site-packages" in real.parts:
        return None
    if Path(sys.base_prefix).resolve() in real.parents and TREE in Path(sys.base_prefix).parents:
        return None
    return COPY / real.relative_to(TREE) if TREE in (real, *real.parents) else None


def spec_at(name: str, file: Path) -> ModuleSpec | None:
    """Loads from the copy, where a package may once have been a module, or the reverse."""
    stem = file.parent if file.stem == "__init__" else file.with_suffix("")
    for candidate in (file, stem / "__init__.py", stem.with_suffix(".py")):
        if candidate.is_file():
            return spec_from_file_location(name, candidate)
    raise ModuleNotFoundError(f"No module named {name!r}", name=name)


class Redirect:
    """Lets the other finders look, and moves what they find."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # A finder that was put first has had its turn, and may be the one that is asking.
        later = sys.meta_path[sys.meta_path.index(cls) + 1 :]
        specs = (each.find_spec(name, path, target) for each in later if hasattr(each, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None or not spec.has_location or spec.origin is None:
            return spec
        if moved := in_copy(spec.origin):
            return spec_at(name, moved)
        if path is None and "site-packages" in Path(spec.origin).resolve().parts:
            # A plain install is a snapshot of the project, from who knows when.
            own = PathFinder.find_spec(name, SOURCES)
            if own and own.submodule_search_locations and own.has_location:
                return own
        return spec


def run_the_hidden_sitecustomize() -> None:
    """Some distributions set up their paths in a file of this name."""
    others = [entry for entry in sys.path if Path(entry) != Path(__file__).parent]
    spec = PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


run_the_hidden_sitecustomize()
sys.path[:] = [str(in_copy(entry) or entry) for entry in sys.path]
sys.meta_path.insert(0, Redirect)
