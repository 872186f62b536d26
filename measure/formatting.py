"""Formatting is no change: real files through each language's formatter, in unusual styles."""

import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from harness import Files, Nowreck, Tally, write_files

PRETTIER = [
    (
        "prettier --write --embedded-language-formatting=off --print-width=50 --no-semi --single-quote"
        " --trailing-comma=none --arrow-parens=avoid --jsx-single-quote"
    ),
    "prettier --write --embedded-language-formatting=off --print-width=160 --use-tabs --quote-props=consistent",
]
COMPONENT_PRETTIER = "prettier --write --print-width=60 --use-tabs"
CLANG_STYLES = ["BasedOnStyle: GNU, ColumnLimit: 60", "BasedOnStyle: WebKit, ColumnLimit: 160"]
RUBOCOP_STYLES = "Style/StringLiterals,Style/HashSyntax,Style/BlockDelimiters,Style/MethodDefParentheses"
RUSTFMT = "rustfmt --edition 2021 --config"
FORMATTERS = {
    "Python": [
        "ruff format --isolated --line-length 50 --config format.quote-style='\"single\"'",
        (
            "ruff format --isolated --line-length 160 --config format.indent-style='\"tab\"'"
            " --config format.skip-magic-trailing-comma=true"
        ),
    ],
    "JavaScript": PRETTIER,
    "TypeScript": PRETTIER,
    "Rust": [
        f"{RUSTFMT} max_width=60,tab_spaces=2",
        f"{RUSTFMT} max_width=160,hard_tabs=true,use_small_heuristics=Max",
    ],
    "Go": ["gofmt -w"],
    "Java": [f"clang-format -i '--style={{{style}, BreakStringLiterals: false}}'" for style in CLANG_STYLES],
    "C++": [f"clang-format -i '--style={{{style}}}'" for style in CLANG_STYLES],
    "C": [f"clang-format -i '--style={{{style}}}'" for style in CLANG_STYLES],
    "C#": [f"clang-format -i '--style={{{style}, BreakStringLiterals: false}}'" for style in CLANG_STYLES],
    "Ruby": [f"rubocop --force-default-config --cache false -a --only Layout,{RUBOCOP_STYLES}"],
    "Shell": ["shfmt -w -i 8 -bn -sr", "shfmt -w -fn"],
    "Vue": [COMPONENT_PRETTIER],
    "Svelte": [f"{COMPONENT_PRETTIER} --plugin=prettier-plugin-svelte"],
    "Notebook": ["ruff format --isolated --line-length 50"],
    # No formatter for Swift runs without its toolchain. The first halves the indentation outside multiline strings.
    # The second moves every line, and so each such string as a whole.
    "Swift": [r"""sed -i -E '/"{3}$/,/^ *"{3}/!s/^( +)\1/\1/'""", "sed -i -E 's/^./   &/'"],
    "Kotlin": ["ktfmt --kotlinlang-style --do-not-remove-unused-imports"],
    "PHP": ["prettier --write --plugin=@prettier/plugin-php --print-width=50 --single-quote --brace-style=1tbs"],
}

SORT_MODULES = "prettier --write --plugin=@ianvs/prettier-plugin-sort-imports --embedded-language-formatting=off"
IMPORT_SORTERS = {
    "Python": "ruff check --isolated --quiet --no-cache --fix --select I --config lint.isort.length-sort=true",
    "JavaScript": SORT_MODULES,
    "TypeScript": SORT_MODULES,
    "Rust": f"{RUSTFMT} imports_granularity=Item,group_imports=One",
    "C++": "clang-format -i '--style={BasedOnStyle: LLVM, IncludeBlocks: Regroup}'",
}
# Where no sorter runs without its toolchain, each run of these lines is reversed.
IMPORT_LINES = re.compile(rb'(?m)(?:^(?:import [\w.* ]+;?|use [\w\\ ]+;|\t(?:[\w.]+ )?"[\w./-]+")\n){2,}')


def try_import_sort(nowreck: Nowreck, language: str, files: Files, tally: Tally) -> None:
    def reverse(run: re.Match[bytes]) -> bytes:
        return b"".join(reversed(run[0].splitlines(keepends=True)))

    if sorter := IMPORT_SORTERS.get(language):
        after = reformatted(sorter, files)
    else:
        after = {path: IMPORT_LINES.sub(reverse, content) for path, content in files.items()}
    count_silent(nowreck, files, after, "imports sorted without a fact", tally)


def count_silent(nowreck: Nowreck, before: Files, after: Files, check: str, tally: Tally) -> None:
    """Only the files that differ count."""
    after = {path: content for path, content in after.items() if content != before[path]}
    facts = nowreck.files({path: before[path] for path in after}, after)["unexplained_changes"]
    for path in after:
        shown = [fact for fact in facts if fact["file_path"] == path]
        tally.count(check, not shown, str(shown[:1]))


def try_formatters(nowreck: Nowreck, language: str, files: Files, tally: Tally) -> None:
    if language == "Go":
        # gofmt has one style, which real files are in already.
        files = {path: without_go_layout(content) for path, content in files.items()}
    if language == "C#":
        # clang-format does not know raw strings, and rewrites their text as code.
        files = {path: content for path, content in files.items() if b'"""' not in content}
    for formatter in FORMATTERS[language]:
        count_silent(nowreck, files, reformatted(formatter, files), "reformatted without a fact", tally)


def reformatted(formatter: str, files: Files) -> Files:
    if plugin := re.search(r"(?<=--plugin=)\S+", formatter):
        location = subprocess.check_output(["node", "-p", f"require.resolve('{plugin[0]}')"], text=True)
        formatter = formatter.replace(plugin[0], location.strip())
    command = shlex.split(formatter)
    if command[0] == "rustfmt":
        # Given a path, it would follow the file's `mod` lines.
        runs = {
            path: subprocess.run(command, input=content, capture_output=True, check=False)
            for path, content in files.items()
        }
        return {path: run.stdout for path, run in runs.items() if run.returncode == 0}
    with tempfile.TemporaryDirectory() as scratch:
        paths = write_files(Path(scratch), files)
        # A file that the formatter rejects stays as it is, and is not counted.
        subprocess.run([*command, *files], cwd=scratch, capture_output=True, check=False)
        return {name: path.read_bytes() for name, path in zip(files, paths, strict=True)}


def without_go_layout(content: bytes) -> bytes:
    """Files with a raw string stay as they are, since its white space counts."""
    return content if b"`" in content else b"\n".join(line.strip() for line in content.splitlines())
