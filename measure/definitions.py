"""The definitions of a file, according to judges that share no code with nowreck."""

import ast
import json
import re
import tempfile
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from embedded import code_of
from harness import Files, Json, output_of, write_files

JUDGES = Path(__file__).resolve().parent / "judges"
PROJECT = JUDGES.parent.parent


@dataclass
class Definition:
    kind: str
    parent: str
    name: str
    # Its code without formatting. Ctags does not know it, nor the calls.
    code: str | None
    calls: list[str]


# None for a file that the judge cannot parse.
Outline = list[Definition] | None


def outlines(language: str, files: Files) -> dict[str, Outline]:
    code = dict(code_of(path, content) for path, content in files.items())
    with tempfile.TemporaryDirectory() as scratch:
        return dict(zip(files, JUDGE_OF[language][1](write_files(Path(scratch), code)), strict=True))


def python_outline(path: Path) -> Outline:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(path.read_bytes())
    except SyntaxError:
        return None
    for node in ast.walk(module):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            node.value.value = "\n".join(line.strip() for line in node.value.value.strip().splitlines())
        if isinstance(node, ast.Constant):
            node.kind = None
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.body = with_imports_sorted(node.body)
    return list(python_definitions(module, ""))


def with_imports_sorted(body: list[ast.stmt]) -> list[ast.stmt]:
    """The order and grouping of imports is formatting."""
    imports = [each for each in body if isinstance(each, ast.Import | ast.ImportFrom)]
    names = sorted(f"{getattr(each, 'module', '')} {ast.dump(name)}" for each in imports for name in each.names)
    return [ast.Expr(ast.Constant(str(names))), *(each for each in body if each not in imports)]


def python_definitions(holder: ast.AST, parent: str) -> Iterator[Definition]:
    for node in ast.iter_child_nodes(holder):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            callees = (call.func for call in ast.walk(node) if isinstance(call, ast.Call))
            calls = [getattr(callee, "attr", getattr(callee, "id", "")) for callee in callees]
            yield Definition("FUNCTION", parent, node.name, ast.dump(node), [call for call in calls if call])
        elif isinstance(node, ast.ClassDef):
            yield Definition("CLASS", parent, node.name, ast.dump(node), [])
            yield from python_definitions(node, node.name)
        else:
            yield from python_definitions(node, parent)


def by_program(command: Callable[[], list[str | Path]]) -> Callable[[list[Path]], list[Outline]]:
    """A program in `judges/` prints one line of JSON for each path."""

    def judge(paths: list[Path]) -> list[Outline]:
        answers = map(json.loads, output_of(*command(), *paths).splitlines())
        return [answer and [Definition(**entry) for entry in answer] for answer in answers]

    return judge


@cache
def go_judge() -> list[str | Path]:
    program = PROJECT / "target/go-judge"
    output_of("go", "build", "-o", program, JUDGES / "judge.go")
    return [program]


@cache
def rust_judge() -> list[str | Path]:
    output_of("cargo", "build", "--quiet", "--example", "rust-judge", cwd=PROJECT)
    return [PROJECT / "target/debug/examples/rust-judge"]


# The kind of a tag that only shows that its name is there.
MISREAD = "MISREAD"
CTAGS_KINDS = {
    **dict.fromkeys(["function", "method", "singletonMethod", "prototype"], "FUNCTION"),
    **dict.fromkeys(["class", "struct", "union", "object", "trait", "module"], "CLASS"),
    "interface": "INTERFACE",
    "enum": "ENUM",
}


def ctags_outlines(paths: list[Path]) -> list[Outline]:
    options = ["--output-format=json", "--sort=no", "--kinds-C++=+p", "--fields=+n", "--quiet", "-o", "-"]
    options += ["--map-Ruby=+.rake", "--map-Ruby=+.gemspec"]
    lines = {str(path): path.read_text(errors="replace").split("\n") for path in paths}
    found: dict[str, list[Definition]] = {path: [] for path in lines}
    for tag in map(json.loads, output_of("ctags-universal", *options, *paths).decode(errors="replace").splitlines()):
        if tag.get("kind") in CTAGS_KINDS:
            line = lines[tag["path"]][tag["line"] - 1]
            is_member = tag.get("scopeKind") in CTAGS_KINDS.keys() - {"function", "method"}
            parent = re.split(r"::|[.\\]", tag["scope"])[-1] if is_member else ""
            kind = MISREAD if is_known_misreading(tag, line, parent) else CTAGS_KINDS[tag["kind"]]
            found[tag["path"]].append(Definition(kind, parent, tag["name"].strip("`"), None, []))
    return list(found.values())


def is_known_misreading(tag: Json, line: str, parent: str) -> bool:
    name, scope = tag["name"], tag.get("scope", "")
    has_made_up_name = re.search(r"__anon|AnonymousClass|<lambda>|Companion", name + scope)
    if not tag["path"].endswith((".kt", ".kts")):
        is_macro_call = tag["kind"] in ("function", "prototype") and name.isupper()
        return bool(has_made_up_name or is_macro_call)
    # Its Kotlin parser tags lambda parameters, prints garbage, loses classes, and knows no enums.
    is_declared = re.search(rf"\b(fun|(?<!enum )(?<!annotation )class|interface|object)\b.*{re.escape(name)}", line)
    return bool(has_made_up_name or not is_declared or (line[:1].isspace() and not parent))


# Ctags has no parser for Swift, and loses its way in today's C#. These find the declarations that start a line.
SWIFT = r"(?:@?\w+(?:\(\w+\))? )*(func|class|struct|actor|protocol|enum|extension) (?!var |let |func )(?:\w+\.)*(\w+)"
CSHARP_TYPE = r"(?:[a-z]+ )*(class|struct|record|interface|enum) ([A-Z]\w*)"
CSHARP_METHOD = (
    r"(?:public|private|protected|internal) (?!.*\b(?:operator|delegate)\b)[^=({]*?()(\w+)(?:<[\w, ]+>)?\((?<! \()"
)
KEYWORD_KINDS = {
    **dict.fromkeys(["func", ""], "FUNCTION"),
    **dict.fromkeys(["protocol", "interface"], "INTERFACE"),
    "enum": "ENUM",
    "extension": MISREAD,
}


def by_patterns(*patterns: str) -> Callable[[list[Path]], list[Outline]]:
    """Each pattern gives a keyword and a name. Indentation shows which type a declaration is in."""

    def outline(path: Path) -> Outline:
        definitions: list[Definition] = []
        types: list[tuple[int, str]] = []
        for line in path.read_text("utf-8-sig", errors="replace").splitlines():
            code = line.lstrip()
            if found := next(filter(None, (re.match(pattern, code) for pattern in patterns)), None):
                kind, indentation = KEYWORD_KINDS.get(found[1], "CLASS"), len(line) - len(code)
                types = [outer for outer in types if outer[0] < indentation]
                definitions.append(Definition(kind, types[-1][1] if types else "", found[2], None, []))
                if kind != "FUNCTION":
                    types.append((indentation, found[2]))
        return definitions

    return lambda paths: [outline(path) for path in paths]


TYPESCRIPT = ("the TypeScript compiler", by_program(lambda: ["node", JUDGES / "judge.cjs"]))
CTAGS = ("Universal Ctags", ctags_outlines)
JUDGE_OF: dict[str, tuple[str, Callable[[list[Path]], list[Outline]]]] = {
    **dict.fromkeys(["Python", "Notebook"], ("`ast`", lambda paths: [python_outline(path) for path in paths])),
    **dict.fromkeys(["JavaScript", "TypeScript", "Vue", "Svelte"], TYPESCRIPT),
    "Rust": ("`syn`", by_program(rust_judge)),
    "Go": ("`go/ast`", by_program(go_judge)),
    **dict.fromkeys(["Java", "Kotlin", "PHP", "C++", "C", "Ruby", "Shell"], CTAGS),
    "Swift": ("Patterns", by_patterns(SWIFT)),
    "C#": ("Patterns", by_patterns(CSHARP_TYPE, CSHARP_METHOD)),
}
