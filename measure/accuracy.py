#!/usr/bin/env python3
"""Measures the four promises on real repositories, and prints the tables of docs/accuracy.md."""

import argparse
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from definitions import PROJECT
from edits import try_edits
from formatting import try_formatters, try_import_sort
from harness import EXTENSIONS, Nowreck, Repository, Tally, markdown_table, output_of, write_files
from verdicts import claim_every_fact, judge_commit

EDITED_FILES = 60
FORMATTED_FILES = 200

Measurement = Callable[[Nowreck, Repository, int, Tally], None]


def on_commits(measure: Callable[[Nowreck, Repository, str, Tally], None]) -> Measurement:
    def run(nowreck: Nowreck, repository: Repository, commits: int, tally: Tally) -> None:
        for commit in repository.commits(commits):
            measure(nowreck, repository, commit, tally)

    return run


def edits(nowreck: Nowreck, repository: Repository, _commits: int, tally: Tally) -> None:
    chance = random.Random(1)
    try_edits(nowreck, repository.sample(EDITED_FILES, chance), chance, tally)


def formatting(nowreck: Nowreck, repository: Repository, _commits: int, tally: Tally) -> None:
    try_formatters(nowreck, repository.language, repository.sample(FORMATTED_FILES, random.Random(1)), tally)


def import_sort(nowreck: Nowreck, repository: Repository, _commits: int, tally: Tally) -> None:
    try_import_sort(nowreck, repository.language, repository.sample(FORMATTED_FILES, random.Random(1)), tally)


def damage(_nowreck: Nowreck, repository: Repository, _commits: int, tally: Tally) -> None:
    files = repository.sample(len(repository.sources), random.Random(1))
    with tempfile.TemporaryDirectory() as scratch:
        paths = write_files(Path(scratch), files)
        answers = output_of("cargo", "run", "--quiet", "--example", "damage", "--", *paths, cwd=PROJECT)
    for path, answer in zip(files, answers.decode().splitlines(), strict=True):
        symbols, damaged_symbols, *lines = map(int, answer.split())
        tally.count("files undamaged", not lines, f"{path} {lines[:5]}")
        tally.tried["symbols undamaged"] += symbols
        tally.held["symbols undamaged"] += symbols - damaged_symbols


MEASUREMENTS: dict[str, Measurement] = {
    "verdicts": on_commits(judge_commit),
    "truth": on_commits(claim_every_fact),
    "edits": edits,
    "formatting": formatting,
    "imports": import_sort,
    "damage": damage,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nowreck", type=Path, help="the program to measure")
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--commits", type=int, default=100, help="how many of each repository (default: 100)")
    parser.add_argument("--only", choices=MEASUREMENTS, action="append")
    parser.add_argument("--language", choices=EXTENSIONS, help="default: that of most files in each repository")
    options = parser.parse_args()
    nowreck = Nowreck(options.nowreck.resolve())
    for name in options.only or MEASUREMENTS:
        tallies = {}
        for repository in (Repository(path, options.language) for path in options.repositories):
            tally = tallies[repository.name, repository.language] = Tally()
            MEASUREMENTS[name](nowreck, repository, options.commits, tally)
            for miss in tally.misses:
                print(f"{repository.name}: {miss}", file=sys.stderr)
        checks = sorted({check for tally in tallies.values() for check in tally.tried}, reverse=True)
        rows = [
            [*label, *(f"{tally.held[check]:,} of {tally.tried[check]:,}" for check in checks)]
            for label, tally in tallies.items()
        ]
        print(*markdown_table(["Repository", "Language", *map(str.capitalize, checks)], rows), "", sep="\n", flush=True)


if __name__ == "__main__":
    main()
