"""Time and memory on hard shapes of input, at one size and at ten times it."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from harness import write_files
from timing import Command

# Each shape gives a path and a source of some size. `MARK` is what the change edits.
SHAPES: dict[str, tuple[int, Callable[[int], tuple[str, str]]]] = {
    "Functions in one file": (10_000, lambda n: ("a.py", lines("def f{}(x):\n    return g(x, MARK)", n))),
    "Statements in one function": (10_000, lambda n: ("a.rs", "fn f() {\n" + lines("g{}(MARK);", n) + "}")),
    "Minified functions on one line": (20_000, lambda n: ("a.js", lines("function f{}(a){{return g(a,MARK)}}", n, ""))),
    "Calls in one chain": (10_000, lambda n: ("a.ts", "function f() { g(MARK)" + lines(".g{}()", n) + "}")),
    "Operands of one expression": (10_000, lambda n: ("a.py", "def f(): return MARK" + lines(" | g{}", n, ""))),
    "Nested brackets": (900, lambda n: ("a.go", "package a\nfunc f() { " + "g(" * n + "MARK" + ")" * n + " }")),
    "Overloads of one name": (
        2_000,
        lambda n: ("A.java", "class A {\n" + lines("int f(T{} x) {{ g(MARK); }}", n) + "}"),
    ),
    "Functions with a syntax error": (1_000, lambda n: ("a.cpp", lines("int f{}() {{ return MARK + ; }}", n))),
}
CLAIM = {"type": "CALLS_FUNCTION", "caller_name": "f", "called_name": "g"}


def lines(template: str, count: int, end: str = "\n") -> str:
    return "".join(template.format(number) + end for number in range(count))


def growth_rows(nowreck: Path, scratch: Path) -> Iterator[list[str]]:
    def cost(path: str, source: str) -> str:
        folder = scratch / f"{path}-{len(source)}"
        for side in "12":
            write_files(folder / side, {path: source.replace("MARK", side).encode()})
        claims = json.dumps([{**CLAIM, "file_path": path}])
        command = Command([nowreck, "fix", "--pre", "1", "--post", "2", "--json", "--claims", claims], folder)
        return f"{command.milliseconds():,.0f} ms, {command.megabytes():,.0f} MB"

    for name, (size, shape) in SHAPES.items():
        yield [name, f"{size:,}", cost(*shape(size)), cost(*shape(10 * size))]
