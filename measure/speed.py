#!/usr/bin/env python3
"""Times nowreck beside its peers, and prints the tables of docs/performance.md."""

import argparse
import statistics
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from growth import growth_rows
from harness import LANGUAGE_OF, Repository, markdown_table, output_of
from interfaces import Interfaces
from timing import Command, race

SINGLE_COMMITS = 10
RANGE_COMMITS = 50
GOAL = 6


@dataclass
class Result:
    workload: str
    milliseconds: list[float]
    megabytes: list[float]

    @property
    def speedup(self) -> float:
        return self.milliseconds[1] / self.milliseconds[0]

    def cells(self) -> list[str]:
        times, memory = ([f"{value:,.1f}" for value in values] for values in (self.milliseconds, self.megabytes))
        return [self.workload, *times, f"{self.speedup:.1f}x", *memory]


def measure(workload: str, pairs: list[list[Command]], rounds: int) -> Result:
    """Each pair is nowreck and its peer. Their times add up, and the highest peak counts."""
    times = zip(*(race(pair, rounds) for pair in pairs), strict=True)
    peaks = [max(command.megabytes() for command in side) for side in zip(*pairs, strict=True)]
    return Result(workload, [sum(side) for side in times], peaks)


def beside_sem(options: argparse.Namespace, django: Repository | None) -> Iterator[Result]:
    def pair(repository: Repository, compared: str) -> list[Command]:
        return [
            Command([options.nowreck, "fix", "--compare", compared, "--json"], repository.path),
            Command(
                [options.sem, "diff", compared, "--json", "--file-exts", *LANGUAGE_OF], repository.path, statuses=[0]
            ),
        ]

    for repository in map(Repository, options.repositories):
        singles = [pair(repository, f"{commit}^..{commit}") for commit in repository.commits(SINGLE_COMMITS)]
        yield measure(f"{repository.name}, {SINGLE_COMMITS} single commits", singles, options.rounds)
        whole = pair(repository, f"HEAD~{RANGE_COMMITS}..HEAD")
        yield measure(f"{repository.name}, {RANGE_COMMITS} commits", [whole], options.rounds)
    if django:
        yield measure("Django 5.1 to 5.2", [pair(django, "5.1..5.2")], options.rounds)


def beside_old_nowreck(options: argparse.Namespace, django: Repository) -> Iterator[Result]:
    programs = (options.nowreck, options.old_nowreck)
    for workload, tag in (("Django 5.1 to 5.2", "5.2"), ("One function added to Django", "added")):
        django.git("checkout", "--quiet", tag)
        own, old = (Command([program, "fix", "--compare", "HEAD~1"], django.path) for program in programs)
        # Not in turns: NoWreck takes many seconds, and leaves the kernel busy with its scratch copies.
        times = race([own], options.rounds) + race([old], 1)
        yield Result(workload, times, [own.megabytes(), old.megabytes()])


def django_releases(folder: Path) -> Repository:
    """Two wheels as two commits, and a third that adds one function."""

    def commit(tag: str) -> None:
        repository.git("add", "--all")
        repository.git("-c", "user.name=n", "-c", "user.email=n@example.com", "-c", "gc.auto=0", "commit", "-qm", tag)
        repository.git("tag", tag)

    output_of("git", "init", "--quiet", folder)
    repository = Repository(folder)
    for version in ("5.1", "5.2"):
        wheels = folder.with_name(version)
        output_of(sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", wheels, f"django=={version}")
        repository.git("rm", "-rq", "--ignore-unmatch", ".")
        zipfile.ZipFile(next(wheels.iterdir())).extractall(folder)
        commit(version)
    with (folder / "django/utils/text.py").open("a") as module:
        module.write("\n\ndef shout(text):\n    return text.upper()\n")
    commit("added")
    repository.git("gc", "--quiet")
    return repository


def chart(results: list[Result]) -> str:
    left, row, height = 210, 22, 22 * len(results) + 50
    scale = 420 / max(GOAL, *(result.speedup for result in results))
    shapes = [f'<rect width="680" height="{height}" fill="#fff"/>', '<text x="10" y="20">Times as fast as sem</text>']
    for index, result in enumerate(results):
        top, width = 32 + index * row, result.speedup * scale
        shapes += [
            f'<text x="{left - 8}" y="{top + 13}" text-anchor="end">{escape(result.workload)}</text>',
            f'<rect x="{left}" y="{top}" width="{width:.0f}" height="16" fill="#2f6fb5"/>',
            f'<text x="{left + width + 6:.0f}" y="{top + 13}">{result.speedup:.1f}x</text>',
        ]
    goal = f"{left + GOAL * scale:.0f}"
    shapes += [
        f'<path d="M{goal} 26V{height - 16}" stroke="#c0392b" stroke-dasharray="4 3"/>',
        f'<text x="{goal}" y="20" text-anchor="middle" fill="#c0392b">goal: {GOAL}x</text>',
    ]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 680 {height}" font-family="sans-serif" font-size="13">'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])


def print_results(peer: str, results: list[Result]) -> None:
    header = ["Workload", "nowreck, ms", f"{peer}, ms", "Speed-up", "nowreck, MB", f"{peer}, MB"]
    print(*markdown_table(header, [result.cells() for result in results]), sep="\n")
    print(f"\nGeometric mean: {statistics.geometric_mean(result.speedup for result in results):.2f}x\n", flush=True)


def main() -> None:
    def program(path: str) -> Path:
        return Path(path).absolute()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nowreck", type=program, help="a release build")
    parser.add_argument("repositories", type=Path, nargs="+", help="clones with a working tree")
    parser.add_argument("--sem", type=program, help="time the repositories beside sem")
    parser.add_argument("--old-nowreck", type=program, help="time Django beside NoWreck 0.17")
    parser.add_argument("--verifycraft", type=program, help="time a dry run beside VerifyCraft")
    parser.add_argument("--django", action="store_true", help="download two Django wheels with pip")
    parser.add_argument("--interfaces", action="store_true", help="time every interface")
    parser.add_argument("--growth", action="store_true", help="time hard shapes of input at two sizes")
    parser.add_argument("--chart", type=Path, help="where to draw the times beside sem, as SVG")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        django = django_releases(Path(scratch, "releases")) if options.django or options.old_nowreck else None
        if options.sem:
            results = list(beside_sem(options, django))
            print_results("sem", results)
            if options.chart:
                options.chart.write_text(chart(results))
        if options.interfaces:
            history = Repository(options.repositories[0])
            interfaces = Interfaces(options.nowreck, options.verifycraft, history, django, options.rounds)
            rows = list(interfaces.rows(Path(scratch)))
            print(*markdown_table(["Interface", "Input", "ms", "Beside"], rows), "", sep="\n", flush=True)
        if options.growth:
            rows = list(growth_rows(options.nowreck, Path(scratch)))
            print(*markdown_table(["Shape", "Size", "At that size", "At ten times"], rows), "", sep="\n", flush=True)
        if django and options.old_nowreck:
            print_results("NoWreck 0.17", list(beside_old_nowreck(options, django)))


if __name__ == "__main__":
    main()
