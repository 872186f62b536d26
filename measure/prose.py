#!/usr/bin/env python3
"""Measures how well nowreck reads the commit messages that agents write.

It reads every commit with a Claude or Copilot trailer. True claims are found with regular
expressions, so the reader under test has no say in what it is tested on.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from subprocess import CalledProcessError

from harness import Json, Nowreck, Repository, markdown_table

TRAILER = "^co-authored-by:.*(claude|copilot)"
SOURCE_FILES = ["*.go", "*.py", "*.js", "*.mjs", "*.jsx", "*.ts", "*.tsx", "*.rs"]
DEFINITION = re.compile(
    r"""^([+-])[ \t]*(?:(?:export|default|async|pub)[ ])*(?:
        func[ ](?:\([^)]*\)[ ])?(\w+)
      | (?:def|class|function|fn|struct|trait|interface|enum)[ ](\w+)[ ]?[(<:{e]
      | type[ ](\w+)(?:[ ](?:struct|interface|=)|<)
      | const[ ](\w+)[ ]=[ ](?:async[ ])?\([^)\n]*\)(?::[^=\n]+)?[ ]=>
    )""",
    re.MULTILINE | re.VERBOSE,
)
CLAIM = re.compile(
    r"""(?:^[ \t]*(?:[-*][ ]|\d+\.[ ])?(?:[a-z]+(?:\([^)]*\))?:[ ])?|\.[ ])
    (?i:add(?:s|ed)?|introduce[sd]?|create[sd]?)[ ](?:(?:an?|the|new)[ ])*
    (`?)(\w+)(\(\))?(?![\w/-]|\.\w)""",
    re.MULTILINE | re.VERBOSE,
)
CODE_SHAPE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]{2}")


@dataclass(frozen=True)
class Commit:
    repository: Repository
    id: str
    message: str

    def judge(self, nowreck: Nowreck, message: str) -> list[Json]:
        """The results for a message, judged against this commit."""
        compared = f"{self.id}^..{self.id}"
        report = nowreck.report("--compare", compared, "--summary", "@-", stdin=message, cwd=self.repository.path)
        results: list[Json] = report["results"]
        return results

    def true_claims(self) -> list[str]:
        """The names that a sentence says were added, and whose definition the commit adds."""
        claimed = {
            name
            for backtick, name, parentheses in CLAIM.findall(self.message)
            if backtick or parentheses or CODE_SHAPE.search(name)
        }
        if not claimed:
            return []
        diff = self.repository.git("show", "--format=", "-U0", self.id, "--", *SOURCE_FILES)
        defined: dict[str, set[str]] = {"+": set(), "-": set()}
        for sign, *names in DEFINITION.findall(diff):
            defined[sign].update(names)
        return sorted(claimed & defined["+"] - defined["-"])


def agent_commits(repository: Repository) -> Iterator[Commit]:
    only = ["--min-parents=1", "--max-parents=1", "-i", "-E", f"--grep={TRAILER}"]
    for entry in repository.git("log", "-z", "--format=%H %B", *only).split("\0")[:-1]:
        commit, _, message = entry.partition(" ")
        yield Commit(repository, commit, message)


def invented(name: str) -> str:
    """A name of the same shape that no project has."""
    if "_" in name:
        return name.upper() + "_QUOKKA" if name.isupper() else name + "_quokka"
    return name + ("quokka" if name.islower() else "Quokka")


def has(results: list[Json], verdict: str, name: str) -> bool:
    return any(r["verdict"] == verdict and r["claim"]["symbol_name"] == name for r in results)


def measure(nowreck: Nowreck, commit: Commit, *, verbose: bool) -> Counter[str]:
    results = commit.judge(nowreck, commit.message)
    accusations = [result for result in results if result["verdict"] == "CONTRADICTED"]
    for result in accusations:
        print(f"accused {commit.id[:10]}: {result['sentence']}\n    {result['reason']}")
    counts = Counter(messages=1, accused=int(bool(accusations)))
    for name in commit.true_claims():
        lie = re.sub(rf"\b{name}\b", invented(name), commit.message)
        outcomes = {
            "confirmed": has(results, "CONFIRMED", name),
            "contradicted": has(commit.judge(nowreck, lie), "CONTRADICTED", invented(name)),
        }
        counts.update(["claims", *(outcome for outcome, held in outcomes.items() if held)])
        for outcome, held in outcomes.items():
            if verbose and not held:
                print(f"not {outcome} {commit.id[:10]}: {name}")
    return counts


def row(title: str, counts: Counter[str]) -> list[str]:
    shares = [f"{counts[key]} ({counts[key] / max(counts['claims'], 1):.1%})" for key in ("confirmed", "contradicted")]
    return [title, *(str(counts[key]) for key in ("messages", "accused", "claims")), *shares]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--binary", type=Path, default=Path("target/release/nowreck"))
    parser.add_argument("--verbose", action="store_true", help="list each missed claim too")
    options = parser.parse_args()
    nowreck = Nowreck(options.binary.resolve())
    rows, total = [], Counter[str]()
    for repository in map(Repository, options.repositories):
        counts = Counter[str]()
        for commit in agent_commits(repository):
            try:
                counts += measure(nowreck, commit, verbose=options.verbose)
            except (RuntimeError, CalledProcessError) as error:
                # A partial clone may lack a file.
                print(f"left out {commit.id[:10]}: {error}")
        rows.append(row(repository.name, counts))
        total += counts
    header = ["Repository", "Messages", "Accused", "True claims", "Confirmed", "Swapped, contradicted"]
    print(*markdown_table(header, [*rows, row("All", total)]), sep="\n")


if __name__ == "__main__":
    main()
