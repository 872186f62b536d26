#!/usr/bin/env python3
"""Hunts for missed edits: mutates source, and asks the language's own parser whether the program differs.

Exits 1 if nowreck gives no fact for a mutant that does.
"""

import argparse
import difflib
import random
import sys
from pathlib import Path

from harness import Files, Nowreck, Tally, language_of, markdown_table
from mutations import MUTATIONS, generated_source, mutants
from programs import PARSER_OF, programs

# Larger files take longer to judge, and hold nothing else.
LARGEST_FILE = 12_000
MUTANTS_OF_A_KIND = 6


def try_mutants(nowreck: Nowreck, language: str, sources: list[tuple[str, str]], chance: random.Random) -> Tally:
    originals = {f"{number}/{Path(path).name}": text.encode() for number, (path, text) in enumerate(sources)}
    original_programs = programs(language, originals)
    after: Files = {}
    origins: dict[str, tuple[str, str]] = {}
    for path, (_, text) in zip(originals, sources, strict=True):
        for kind in MUTATIONS if original_programs[path] else ():
            for mutant in mutants(text, kind, MUTANTS_OF_A_KIND, chance):
                name = f"{len(after)}{Path(path).suffix}"
                after[name], origins[name] = mutant.encode(), (path, kind)
    valid = {name: program for name, program in programs(language, after).items() if program}
    before = {name: originals[origins[name][0]] for name in valid}
    report = nowreck.files(before, {name: after[name] for name in valid})
    seen = {fact["file_path"] for fact in report["unexplained_changes"]}
    tally = Tally()
    for name, program in valid.items():
        path, kind = origins[name]
        lines = difflib.unified_diff(before[name].decode().splitlines(), after[name].decode().splitlines(), n=0)
        case = "\n  ".join([path, *list(lines)[3:15]])
        if program == original_programs[path]:
            tally.count("same programs without a fact", name not in seen, f"{kind} in {case}")
        else:
            tally.count(f"{kind} seen", name in seen, case)
    return tally


def real_sources(folders: list[Path], language: str, count: int, chance: random.Random) -> list[tuple[str, str]]:
    inside = ((path, path.relative_to(folder)) for folder in folders for path in sorted(folder.rglob("*")))
    paths = [path for path, name in inside if language_of(name.as_posix()) == language and path.is_file()]
    paths = [path for path in paths if path.stat().st_size <= LARGEST_FILE]
    return [(path.name, path.read_text(errors="replace")) for path in chance.sample(paths, min(count, len(paths)))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nowreck", type=Path, help="the program to measure")
    parser.add_argument("folders", type=Path, nargs="*", help="where to take real files from")
    parser.add_argument("--files", type=int, default=200, help="how many of each language (default: 200)")
    parser.add_argument("--expressions", type=int, default=2000, help="how many to generate (default: 2000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=PARSER_OF, action="append")
    parser.add_argument("--verbose", action="store_true", help="also list the same programs that gave a fact")
    options = parser.parse_args()
    checks = [*(f"{kind} seen" for kind in MUTATIONS), "same programs without a fact"]
    rows, has_miss = [], False
    for language in options.only or PARSER_OF:
        chance = random.Random(options.seed)
        sources = real_sources(options.folders, language, options.files, chance)
        sources += [generated_source(language, chance) for _ in range(options.expressions)]
        tally = try_mutants(Nowreck(options.nowreck.resolve()), language, sources, chance)
        misses = [miss for miss in tally.misses if not miss.startswith("not same")]
        has_miss |= bool(misses)
        for miss in tally.misses if options.verbose else misses:
            print(f"{language}: {miss}", file=sys.stderr)
        rows.append([language, *(f"{tally.held[check]:,} of {tally.tried[check]:,}" for check in checks)])
    print(*markdown_table(["Language", *map(str.capitalize, checks)], rows), sep="\n")
    sys.exit(has_miss)


if __name__ == "__main__":
    main()
