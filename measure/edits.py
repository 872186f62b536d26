"""No edit is missed: small edits to real files, at places that Pygments finds."""

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from embedded import code_cells, notebook_of
from harness import Files, Nowreck, Tally
from pygments.lexers import get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

EDITS_PER_KIND = 2
LEXED_AS = {".mts": ".ts", ".cts": ".ts", ".vue": ".html", ".svelte": ".html", ".ipynb": ".py"}
OTHER_OPERATOR = {
    "+": "-",
    "-": "+",
    "*": "/",
    "/": "*",
    "<": ">",
    ">": "<",
    "==": "!=",
    "!=": "==",
    "&&": "||",
    "||": "&&",
    "<=": "<",
    ">=": ">",
    "+=": "-=",
    "and": "or",
    "or": "and",
}
# A line that is one call and nothing else, so that its order always matters. The shell's take no parentheses.
CALL_STATEMENT = re.compile(r"\s+([\w$.>:-]+\([^(){}]*\);?|\w+_\w+ [\"'$-][^(){}\\]*)\n")


@dataclass
class Edit:
    kind: str
    start: int
    old: str
    new: str


def try_edits(nowreck: Nowreck, files: Files, chance: random.Random, tally: Tally) -> None:
    before: Files = {}
    after: Files = {}
    cases: dict[str, tuple[str, str]] = {}
    for path, content in files.items():
        text = content.decode(errors="replace").replace("\r\n", "\n")
        saved: Callable[[str], bytes] = str.encode
        if path.endswith(".ipynb"):
            text, saved = "\n".join(code_cells(content)), notebook_of
        by_kind: dict[str, list[Edit]] = {}
        for edit in possible_edits(path, text):
            by_kind.setdefault(edit.kind, []).append(edit)
        for edits in by_kind.values():
            for edit in chance.sample(edits, min(EDITS_PER_KIND, len(edits))):
                name = f"{len(cases)}-{path.rsplit('/')[-1]}"
                before[name] = saved(text)
                after[name] = saved(text[: edit.start] + edit.new + text[edit.start + len(edit.old) :])
                line = text.count("\n", 0, edit.start) + 1
                cases[name] = (edit.kind, f"{path}:{line} {edit.kind} {edit.old!r} to {edit.new!r}")
    seen = {fact["file_path"] for fact in nowreck.files(before, after)["unexplained_changes"]}
    for name, (kind, case) in cases.items():
        tally.count("statement edits seen" if kind.endswith("statement") else "token edits seen", name in seen, case)


def possible_edits(path: str, text: str) -> Iterator[Edit]:
    code_starts = set()
    extension = PurePosixPath(path).suffix
    extension = LEXED_AS.get(extension, extension)
    is_python = extension == ".py"
    for start, kind, token in get_lexer_for_filename(f"file{extension}", text).get_tokens_unprocessed(text):
        is_comment = is_token_subtype(kind, Comment) or (is_token_subtype(kind, String.Doc) and not is_python)
        if is_comment or not token.strip():
            continue
        if is_token_subtype(kind, String):
            if len(token) > 3 and (letter := re.search(r"(?<=[a-z]{2})[a-z]", token)):
                yield Edit("string", start + letter.start(), letter[0], letter[0] + "q")
            continue
        code_starts.add(start)
        if is_token_subtype(kind, Name) or is_token_subtype(kind, Keyword.Type):
            if token.isidentifier():
                yield Edit("name", start, token, token + "q")
        elif is_token_subtype(kind, Number) and token.isdigit():
            yield Edit("number", start, token, str(int(token) + 1))
        elif is_token_subtype(kind, Operator) and token in OTHER_OPERATOR:
            yield Edit("operator", start, token, OTHER_OPERATOR[token])
    yield from statement_edits(text, code_starts, is_python)


def statement_edits(text: str, code_starts: set[int], is_python: bool) -> Iterator[Edit]:
    def indentation(line: re.Match[str]) -> str:
        return line[0][: -len(line[0].lstrip())]

    def is_call(line: re.Match[str]) -> bool:
        return bool(CALL_STATEMENT.fullmatch(line[0])) and line.start() + len(indentation(line)) in code_starts

    for first, second in pairwise(re.finditer(r".*\n", text)):
        if not is_call(second):
            continue
        yield Edit("deleted statement", second.start(), second[0], "")
        swapped = (first.start(), first[0] + second[0], second[0] + first[0])
        if is_call(first) and indentation(first) == indentation(second) and first[0] != second[0]:
            yield Edit("swapped statement", *swapped)
        elif first[0].strip() == "}" and first.start() + len(indentation(first)) in code_starts:
            yield Edit("re-nested statement", *swapped)
        elif is_python and is_call(first) and len(indentation(first)) > len(indentation(second)):
            yield Edit("re-nested statement", second.start(), indentation(second), indentation(first))
