"""What program a file is, according to the language's own parser.

Two files get the same answer if only their layout, redundant parentheses or the order of what runs no code differ.
"""

import ast
import json
import tempfile
import warnings
from collections.abc import Callable
from itertools import groupby
from pathlib import Path

from definitions import JUDGES, go_judge, rust_judge
from harness import Files, output_of, write_files

# None for a file that the parser rejects.
Program = str | None


def programs(language: str, files: Files) -> dict[str, Program]:
    with tempfile.TemporaryDirectory() as scratch:
        return dict(zip(files, PARSER_OF[language](write_files(Path(scratch), files)), strict=True))


def by_judge(command: Callable[[], list[str | Path]]) -> Callable[[list[Path]], list[Program]]:
    return lambda paths: list(map(json.loads, output_of(*command(), "--program", *paths).splitlines()))


def python_program(path: Path) -> Program:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):
        return None
    return ast.dump(PlainPython().visit(module))


class PlainPython(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for field, value in ast.iter_fields(node):
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                setattr(node, field, in_plain_order(value))
        match node:
            case ast.Expr(ast.Constant(str(text))):
                return ast.Expr(ast.Constant(" ".join(text.split())))
            case ast.BinOp(left, ast.BitOr(), ast.BinOp(middle, ast.BitOr(), right)):
                return self.generic_visit(ast.BinOp(ast.BinOp(left, ast.BitOr(), middle), ast.BitOr(), right))
            case ast.Import(names) | ast.ImportFrom(_, names):
                names.sort(key=ast.dump)
            case ast.Assign([ast.Name("__all__")], ast.List(entries) | ast.Tuple(entries)):
                entries.sort(key=ast.dump)
        return node


def in_plain_order(body: list[ast.stmt]) -> list[ast.stmt]:
    """Sorts each run of imports, and each run of definitions that run no code. Namesakes keep their order."""
    runs = [(kind, list(run)) for kind, run in groupby(body, freedom)]
    return [each for kind, run in runs for each in (sorted(run, key=bound_name) if kind else run)]


def freedom(statement: ast.stmt) -> str:
    match statement:
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return "" if any(map(may_register, statement.decorator_list)) else "definition"
        case ast.Assign([ast.Name()], value) | ast.AnnAssign(ast.Name(), _, value):
            reads = (
                value and not isinstance(value, ast.Lambda) and any(isinstance(it, ast.Name) for it in ast.walk(value))
            )
            return "" if reads else "definition"
    return ""


def may_register(decorator: ast.expr) -> bool:
    """`@app.get("/")` does, and `@property` does not."""
    is_method_call = isinstance(decorator, ast.Call) and isinstance(decorator.func, ast.Attribute)
    libraries = ("pytest.", "functools.", "dataclasses.", "mock.", "unittest.mock.")
    return is_method_call and not ast.unparse(decorator).startswith(libraries)


def bound_name(statement: ast.stmt) -> str:
    match statement:
        case ast.Import(names) | ast.ImportFrom(_, names):
            return str([alias.asname or alias.name for alias in names])
        case ast.Assign([target], _) | ast.AnnAssign(target):
            return ast.unparse(target)
    return str(getattr(statement, "name", ""))


TYPESCRIPT = by_judge(lambda: ["node", JUDGES / "judge.cjs"])
PARSER_OF: dict[str, Callable[[list[Path]], list[Program]]] = {
    "Python": lambda paths: [python_program(path) for path in paths],
    "JavaScript": TYPESCRIPT,
    "TypeScript": TYPESCRIPT,
    "Rust": by_judge(rust_judge),
    "Go": by_judge(go_judge),
}
