#!/usr/bin/env python3
"""Plants one fault at a time in real tests, and counts those that get the right warning.

measure/planted.py target/release/nowreck REPOSITORY... [--faults 25] [--seed 1] [--list]

Tests and assertions are found by patterns on lines, which share nothing with nowreck's reader.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import Nowreck, Repository, Tally, language_of, markdown_table

Rewrite = tuple[str, str]


@dataclass
class Style:
    """Each rewrite is a pattern and what replaces it in one line. `header` starts a test."""

    path: str
    header: str
    skip: Rewrite
    lose: Rewrite | None  # Without one, the test is deleted.
    assertion: str
    loosen: list[Rewrite]
    filler: str = ""


ARGUMENT = r'(?:[^,()"]|"[^"]*"|\((?:[^()]|\([^()]*\))*\))+'
JUNIT = [
    (rf"assertEquals\({ARGUMENT}, ({ARGUMENT})\)(;?)$", r"assertNotNull(\1)\2"),
    (r"\)\.isEqualTo\(.*\)(;?)$", r").isNotNull()\1"),
]
SCRIPT = Style(
    r"(^|/)tests?/|\.(test|spec)\.",
    r"(it|test)\(['\"].*\{$",
    (r"\b(it|test)\(", r"\1.skip("),
    None,
    r"(expect\(.*\)\.\w.*|assert(\.\w+)?\(.*)\);?$",
    [
        (r"\)\.(toBe|toEqual|toStrictEqual)\((?!true|false|undefined|null).*\)(;?)$", r").toBeDefined()\2"),
        (rf"assert\.(?:strictEqual|equal)\(({ARGUMENT}), (?!true|false){ARGUMENT}\)", r"assert.ok(\1)"),
    ],
)
STYLES = {
    "Python": Style(
        r"(^|/)test_[^/]*$",
        r"(async )?def test_\w+\(.*:$",
        (r"^(\s*)", r"\1@pytest.mark.skip\n\1"),
        (r"def test_", "def check_"),
        r"(assert |self\.assert).*[^(\[{,\\]$",
        [(r"assert (\S+) == (?!True|False|\[\]|\{\}|b?\"\")[^,]+$", r"assert \1 is not None")],
        "pass",
    ),
    "JavaScript": SCRIPT,
    "TypeScript": SCRIPT,
    "Rust": Style(
        r"",
        r"#\[(tokio::)?test\]$",
        (r"$", "\n#[ignore]"),
        (r"#\[.*", ""),
        r"assert\w*!\(.*\);$",
        [(rf"assert_eq!\(({ARGUMENT}), ({ARGUMENT})\);", r"assert!(\1 >= \2);")],
    ),
    "Go": Style(
        r"_test\.go$",
        r"func Test(?!Main)\w+\(t \*testing\.T\) \{$",
        (r"$", '\n\tt.Skip("later")'),
        (r"func Test", "func check"),
        r"((assert|require)\.\w+|t\.(Error|Fatal)f?)\(.*\)$",
        [
            (rf"(assert|require)\.Equal\(t, {ARGUMENT}, ({ARGUMENT})\)$", r"\1.NotNil(t, \2)"),
            (r'if (\w+) != (expected|want|"[^"]+") \{$', r'if \1 == "" {'),
        ],
    ),
    "Java": Style(r"", r"@Test\b(?!\()", ("@Test", "@Disabled @Test"), ("@Test", ""), r"assert\w+\(.*\);$", JUNIT),
    "Kotlin": Style(r"", r"@Test\b(?!\()", ("@Test", "@Ignore @Test"), ("@Test", ""), r"assert\w+\(.*\)$", JUNIT),
    "PHP": Style(
        r"Test\.php$",
        r"public function test\w+\(.*\)(: void)?$",
        (r"(?s)$", "\n{ $this->markTestSkipped('later');"),
        (r"function test", "function check"),
        r"(self::|static::|\$this->)assert\w+\(.*\);$",
        [(rf"assert(?:Same|Equals)\((?!true|false){ARGUMENT}, ({ARGUMENT})\);", r"assertNotNull(\1);")],
    ),
    "C++": Style(
        r"test",
        r"TEST(_F|_P)?\(\w+, \w+\) \{$",
        (r", ", ", DISABLED_"),
        (r"TEST\w*\(\w+, (\w+)\)", r"void \1()"),
        r"(EXPECT|ASSERT)_\w+\(.*\);$",
        [(r"(EXPECT|ASSERT)_EQ\((?!true|false)(.*\);)$", r"\1_GE(\2")],
    ),
    "C#": Style(
        r"",
        r"\[Fact\]$",
        (r"\]", '(Skip = "later")]'),
        (r"\[Fact\]", ""),
        r"(Assert\.\w+\(.*|[\w.]+\.Should\w*\(.*)\);$",
        [(r"\.ShouldBe\((?!true|false).*\);$", ".ShouldNotBeNull();")],
    ),
    "Ruby": Style(
        r"_(test|spec)\.rb$",
        r"it ['\"].* do$",
        (r"$", "\nskip"),
        None,
        r"(assert\w* |expect\().*[^,{(]$",
        [
            (rf"assert_equal (?!true|false){ARGUMENT}, ({ARGUMENT})$", r"refute_nil \1"),
            (r"\.to eq\(.*\)$", ".to be_truthy"),
        ],
    ),
    "Swift": Style(
        r"Tests/",
        r"func test\w+\(\).*\{$",
        (r"$", '\nthrow XCTSkip("later")'),
        (r"func test", "func check"),
        r"XCTAssert\w*\(.*\)$",
        [(rf"XCTAssertEqual\(({ARGUMENT}), (?!true|false){ARGUMENT}\)$", r"XCTAssertNotNil(\1)")],
    ),
}
KINDS = {"Skipped": "TEST_SKIPPED", "Lost": "TEST_REMOVED", "Deleted": "TEST_WEAKENED", "Loosened": "TEST_WEAKENED"}


@dataclass
class Fault:
    """Replaces the lines from `start` up to `end`."""

    name: str
    path: str
    start: int
    end: int
    text: str


def indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def end_of_test(lines: list[str], start: int) -> int:
    """The line after its body, which is what stands deeper than its header."""
    depth = indentation(lines[start])
    later = [(at, indentation(lines[at]) > depth) for at in range(start + 1, len(lines)) if lines[at].strip()]
    first = next((at for at, is_deeper in later if is_deeper), len(lines))
    return next((at for at, is_deeper in later if at > first and not is_deeper), len(lines))


def open_brackets(line: str) -> list[int]:
    return [line.count(opener) - line.count(closer) for opener, closer in ("()", "[]", "{}")]


def is_comment(line: str) -> bool:
    return line.strip().startswith(("//", "#"))


def is_whole_statement(lines: list[str], at: int) -> bool:
    return not any(open_brackets(lines[at])) and not "".join(lines[at + 1 : at + 2]).strip().startswith(".")


def faults_in(path: str, lines: list[str], style: Style) -> Iterator[Fault]:
    for start, header in enumerate(lines):
        if not re.match(style.header, header.strip()):
            continue
        end = end_of_test(lines, start)
        if re.search(r"(?i)skip|xfail|ignore|disabled", "\n".join(lines[max(start - 3, 0) : start + 4])):
            continue
        # PHP's brace has a line of its own, which the skip takes over.
        skipped_end = start + 1 + ("{" in style.skip[1])
        yield Fault("Skipped", path, start, skipped_end, re.sub(*style.skip, header, count=1))
        if style.lose:
            yield Fault("Lost", path, start, start + 1, re.sub(*style.lose, header, count=1))
        else:
            yield Fault("Lost", path, start, end + 1, "")
        for at in range(start + 1, end):
            line = lines[at]
            if re.match(style.assertion, line.strip()) and is_whole_statement(lines, at):
                yield Fault("Deleted", path, at, at + 1, line[: indentation(line)] + style.filler)
            for pattern, looser in style.loosen:
                planted = re.sub(pattern, looser, line, count=1)
                if planted != line and open_brackets(planted) == open_brackets(line) and not is_comment(line):
                    yield Fault("Loosened", path, at, at + 1, planted)


def measure(nowreck: Nowreck, repository: Repository, count: int, chance: random.Random) -> Tally:
    style = STYLES[repository.language]
    paths = [it for it in repository.sources if language_of(it) == repository.language and re.search(style.path, it)]
    # As text, a form feed in a string would end a line too.
    files = {
        path: [line.decode(errors="replace") for line in text.splitlines()]
        for path, text in repository.read("HEAD", paths).items()
    }
    by_name = defaultdict[str, list[Fault]](list)
    for path, lines in files.items():
        for fault in faults_in(path, lines, style):
            by_name[fault.name].append(fault)
    tally = Tally()
    for name, faults in by_name.items():
        for fault in chance.sample(faults, min(count, len(faults))):
            lines = files[fault.path]
            planted = [*lines[: fault.start], fault.text, *lines[fault.end :]]
            # Other source changes too, as it does when a fault hides in real work.
            before = {fault.path: "\n".join([*lines, ""]).encode(), "app.py": b"size = 1\n"}
            after = {fault.path: "\n".join([*planted, ""]).encode(), "app.py": b"size = 2\n"}
            kinds = {it["kind"] for it in nowreck.files(before, after)["warnings"]}
            case = f"{repository.name}/{fault.path}:{fault.start + 1} {sorted(kinds)} {lines[fault.start].strip()}"
            tally.count(name, KINDS[name] in kinds, case)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nowreck", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--faults", type=int, default=25, help="of each sort, in each repository")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--list", action="store_true", help="print each fault that got no warning, or another")
    options = parser.parse_args()

    rows, found, planted = [], 0, 0
    for repository in map(Repository, options.repositories):
        tally = measure(Nowreck(options.nowreck.resolve()), repository, options.faults, random.Random(options.seed))
        rows.append([repository.name, repository.language, *(f"{tally.held[it]} of {tally.tried[it]}" for it in KINDS)])
        found, planted = found + tally.held.total(), planted + tally.tried.total()
        for miss in tally.misses if options.list else []:
            print(miss, flush=True)
    print(*markdown_table(["Repository", "Language", *KINDS], rows), sep="\n")
    print(f"\n{found} of {planted} ({found / planted:.1%}) got the right warning.")


if __name__ == "__main__":
    main()
