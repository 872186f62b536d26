#!/usr/bin/env python3
"""How often honest commits carry a warning that their own message does not disclose.

measure/quiet.py target/release/nowreck REPOSITORY... [--commits 100] [--list]
"""

import argparse
from collections import Counter
from pathlib import Path

from harness import Json, Nowreck, Repository, markdown_table


def warnings_by_commit(nowreck: Nowreck, repository: Repository, count: int) -> dict[str, list[Json]]:
    """The last commits but for merges, whatever they change."""
    commits = repository.git("rev-list", "--no-merges", "--min-parents=1", f"-{count}", "HEAD").split()
    return {
        commit: nowreck.report("--compare", f"{commit}^..{commit}", "--commit-messages", stdin="", cwd=repository.path)[
            "warnings"
        ]
        for commit in commits
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nowreck", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--list", action="store_true", help="print each warning, to be read against its commit")
    options = parser.parse_args()

    rows, commits_by_kind, warned, total = [], Counter[str](), 0, 0
    for repository in map(Repository, options.repositories):
        found = warnings_by_commit(Nowreck(options.nowreck.resolve()), repository, options.commits)
        kinds = [{it["kind"] for it in warnings if not it["disclosed"]} for warnings in found.values()]
        commits_by_kind.update(kind for of_commit in kinds for kind in of_commit)
        rows.append([repository.name, f"{sum(map(bool, kinds))} of {len(kinds)}"])
        warned, total = warned + sum(map(bool, kinds)), total + len(kinds)
        for commit, warnings in found.items():
            for it in warnings if options.list else []:
                state = "disclosed" if it["disclosed"] else "open"
                place = f"{it['file_path']}:{it['line_number']}"
                print(repository.name, commit[:10], it["kind"], state, place, it["message"], flush=True)
    rows.append(["All", f"{warned} of {total} ({warned / total:.1%})"])
    print(*markdown_table(["Repository", "Commits with an undisclosed warning"], rows), sep="\n", end="\n\n")
    by_kind = [[f"`{kind}`", str(count)] for kind, count in commits_by_kind.most_common()]
    print(*markdown_table(["Kind", "Commits"], by_kind), sep="\n")


if __name__ == "__main__":
    main()
