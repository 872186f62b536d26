"""What the measurements share: real repositories, and nowreck run on them."""

import json
import random
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

Json = dict[str, Any]
Files = dict[str, bytes]

EXTENSIONS = {
    "Python": ".py .pyi .pyw",
    "JavaScript": ".js .mjs .cjs .jsx",
    "TypeScript": ".ts .tsx .mts .cts",
    "Rust": ".rs",
    "Go": ".go",
    "Java": ".java",
    "Kotlin": ".kt .kts",
    "PHP": ".php",
    "C++": ".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .h",
    "C": ".c",
    "C#": ".cs",
    "Ruby": ".rb .rake .gemspec",
    "Swift": ".swift",
    "Shell": ".sh .bash",
    "Vue": ".vue",
    "Svelte": ".svelte",
    "Notebook": ".ipynb",
}
LANGUAGE_OF = {extension: name for name, listed in EXTENSIONS.items() for extension in listed.split()}


def language_of(path: str) -> str | None:
    """Bundles do not count: their one-letter names repeat in scopes that the judges do not enter."""
    is_left_out = any(folder.startswith(".") or folder == "dist" for folder in path.split("/")[:-1])
    return None if is_left_out else LANGUAGE_OF.get(PurePosixPath(path).suffix)


def output_of(*command: str | Path, stdin: bytes = b"", cwd: Path | None = None) -> bytes:
    return subprocess.run(command, input=stdin, cwd=cwd, stdout=subprocess.PIPE, check=True).stdout


def write_files(folder: Path, files: Files) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


@dataclass
class Repository:
    path: Path
    chosen_language: str | None = None

    def git(self, *arguments: str) -> str:
        return output_of("git", "-c", "core.quotePath=false", *arguments, cwd=self.path).decode(errors="replace")

    @property
    def name(self) -> str:
        return next(part for part in reversed(self.path.resolve().parts) if part not in (".git", "repo"))

    @cached_property
    def sources(self) -> list[str]:
        entries = (line.split("\t") for line in self.git("ls-tree", "-r", "HEAD").splitlines())
        return [path for header, path in entries if header.startswith("100") and language_of(path)]

    @cached_property
    def language(self) -> str:
        return self.chosen_language or str(Counter(map(language_of, self.sources)).most_common(1)[0][0])

    def commits(self, count: int) -> list[str]:
        """The last commits that change source in the repository's language."""
        patterns = [f"*{extension}" for extension in EXTENSIONS[self.language].split()]
        return self.git("rev-list", "--no-merges", "--min-parents=1", f"-{count}", "HEAD", "--", *patterns).split()

    def changed_sources(self, commit: str) -> list[str]:
        paths = self.git("diff-tree", "-r", "--name-only", "--no-renames", f"{commit}^", commit).splitlines()
        return [path for path in paths if language_of(path) == self.language]

    def read(self, commit: str, paths: Sequence[str]) -> Files:
        """A file that the commit lacks is empty."""
        requests = "".join(f"{commit}:{path}\n" for path in paths).encode()
        answers = output_of("git", "cat-file", "--batch", stdin=requests, cwd=self.path)
        files, at = dict.fromkeys(paths, b""), 0
        for path in paths:
            header = answers[at : answers.index(b"\n", at)]
            at += len(header) + 1
            if not header.endswith(b" missing"):
                size = int(header.split()[2])
                files[path], at = answers[at : at + size], at + size + 1
        return files

    def sample(self, count: int, chance: random.Random) -> Files:
        paths = [path for path in self.sources if language_of(path) == self.language]
        return self.read("HEAD", chance.sample(paths, min(count, len(paths))))


@dataclass
class Nowreck:
    program: Path

    def fix(self, *arguments: str, claims: list[Json] | None = None, cwd: Path | None = None) -> Json:
        return self.report("--claims", "@-", *arguments, stdin=json.dumps(claims or []), cwd=cwd)

    def report(self, *arguments: str, stdin: str, cwd: Path | None) -> Json:
        command = [str(self.program), "fix", "--json", *arguments]
        run = subprocess.run(command, input=stdin.encode(), cwd=cwd, capture_output=True, check=False)
        if run.returncode not in (0, 1):
            raise RuntimeError(f"{command}: {run.stderr.decode()}")
        report: Json = json.loads(run.stdout)
        return report

    def commit(self, repository: Repository, commit: str, claims: list[Json], *options: str) -> Json:
        return self.fix("--compare", f"{commit}^..{commit}", *options, claims=claims, cwd=repository.path)

    def files(self, before: Files, after: Files) -> Json:
        with tempfile.TemporaryDirectory() as scratch:
            write_files(Path(scratch, "before"), before)
            write_files(Path(scratch, "after"), after)
            return self.fix("--pre", "before", "--post", "after", "--no-ignore", cwd=Path(scratch))


@dataclass
class Tally:
    """How often each check held, and the cases where it did not."""

    held: Counter[str] = field(default_factory=Counter)
    tried: Counter[str] = field(default_factory=Counter)
    misses: list[str] = field(default_factory=list)

    def count(self, check: str, holds: bool, case: str) -> None:
        self.tried[check] += 1
        self.held[check] += holds
        if not holds:
            self.misses.append(f"not {check}: {case}")


def markdown_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    for cells in (header, ["---"] * len(header), *rows):
        yield f"| {' | '.join(cells)} |"
