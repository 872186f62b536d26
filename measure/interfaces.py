"""Times each interface, on a small and a large input that are made here."""

import itertools
import json
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from harness import Json, Repository, output_of, write_files
from timing import ENVIRONMENT, Command, race

FILES_PER_FOLDER = 30
EDITED = "pkg0/sub0/module0.py"
FORMATS = ["text", "json", "sarif", "junit", "markdown", "github"]

Row = tuple[str, Command, str, Command | None]


def module(number: int, functions: int = 5) -> bytes:
    return "".join(f"def f{number}_{n}(x):\n    return helper(x) + {n}\n\n" for n in range(functions)).encode()


def tree(folder: Path, files: int) -> Repository:
    """A repository whose last commit adds one function, as its working tree does again."""
    folders = (divmod(number // FILES_PER_FOLDER, FILES_PER_FOLDER) for number in range(files))
    write_files(folder, {f"pkg{a}/sub{b}/module{n}.py": module(n) for n, (a, b) in enumerate(folders)})
    shutil.copytree(folder, folder.with_suffix(".before"))
    repository = Repository(folder)
    repository.git("init", "--quiet")
    for functions in (6, 7):
        repository.git("add", "--all")
        repository.git("-c", "user.name=n", "-c", "user.email=n@example.com", "-c", "gc.auto=0", "commit", "-qm", "Add")
        write_files(folder, {EDITED: module(0, functions)})
    repository.git("gc", "--quiet")
    # Git reads a file again for as long as it is as new as the index.
    time.sleep(1)
    repository.git("status")
    return repository


def hook_event(nowreck: Path, folder: Path, name: str, **fields: object) -> Command:
    sent = {"hook_event_name": name, "session_id": folder.name, "cwd": str(folder), **fields}
    return Command([nowreck, "hook"], folder, json.dumps(sent), statuses=[0])


def command_event(nowreck: Path, folder: Path, line: str, output: str) -> Command:
    result = {"stdout": output, "stderr": "", "interrupted": False}
    fields = {"tool_name": "Bash", "tool_input": {"command": line}, "tool_response": result}
    return hook_event(nowreck, folder, "PostToolUse", **fields)


def tree_rows(nowreck: Path, repository: Repository) -> Iterator[Row]:
    folder = repository.path
    status = Command(["git", "status"], folder)
    yield "Two commits", Command([nowreck, "fix", "--compare", "HEAD~1..HEAD"], folder), "", None
    yield "The working tree", Command([nowreck, "fix", "--compare", "HEAD"], folder), "`git status`", status
    yield "`check`", Command([nowreck, "check"], folder, statuses=[0]), "`git status`", status
    before = folder.with_suffix(".before")
    folders = Command([nowreck, "fix", "--pre", before, "--post", folder], folder)
    yield "Two folders", folders, "`diff -rq`", Command(["diff", "-rq", before, folder], folder)

    prompt = hook_event(nowreck, folder, "UserPromptSubmit", prompt="Go on")
    stop = hook_event(nowreck, folder, "Stop", last_assistant_message="Added `f0_7()`.")

    def take_turn() -> None:
        write_files(folder, {EDITED: module(0, 7)})
        prompt.run()
        write_files(folder, {EDITED: module(0, 8)})

    # A prompt takes a new baseline only once the last turn was reported.
    stop.prepare, prompt.prepare = take_turn, stop.run
    yield "Hook: the prompt", prompt, "`git status`", status
    yield "Hook: the end of the turn", stop, "`git status`", status
    version = Command([nowreck, "--version"], folder)
    yield "Hook: a command that is no check", command_event(nowreck, folder, "ls", "README.md"), "`--version`", version
    yield "Hook: a test run", command_event(nowreck, folder, "pytest", "3 passed in 0.01s"), "`git status`", status
    write_files(folder, {EDITED: module(0, 4)})
    grep = Command(["git", "grep", "-w", "f0_5"], folder)
    yield "`check`, with a removed function", Command([nowreck, "check"], folder, statuses=[0]), "`git grep`", grep


def conversation_rows(nowreck: Path, folder: Path, turns: int) -> Iterator[Row]:
    """Each turn edits a file, runs the tests and says so."""
    prompt = hook_event(nowreck, folder, "UserPromptSubmit", prompt="Go on")
    tests = command_event(nowreck, folder, "pytest", "3 passed in 0.01s")
    stop = hook_event(nowreck, folder, "Stop", last_assistant_message="Changed `step()`. All tests pass.")
    steps = itertools.count()

    def work() -> None:
        prompt.run()
        write_files(folder, {EDITED: f"def step():\n    return go({next(steps)})\n".encode()})
        tests.run()

    for _ in range(turns):
        work()
        stop.run()
    stop.prepare, prompt.prepare = work, stop.run
    yield "Hook: the end of the turn", stop, "", None
    yield "Hook: the prompt", prompt, "", None
    yield "Hook: a test run", tests, "", None


def data_rows(nowreck: Path, scratch: Path) -> Iterator[Row]:
    def notebook(version: int) -> Json:
        outputs = [{"output_type": "display_data", "data": {"image/png": str(version) * 200_000}}]
        cells = [{"cell_type": "code", "source": [f"x{n} = {version}"], "outputs": outputs} for n in range(100)]
        return {"cells": cells, "nbformat": 4}

    def keys(version: int) -> Json:
        return {f"package{n}": {"version": f"{version}.{n}"} for n in range(20_000)}

    shapes: list[tuple[str, str, Callable[[int], Json]]] = [
        ("A notebook with 20 MB of outputs", "book.ipynb", notebook),
        ("A lock file of 20,000 packages", "package-lock.json", keys),
        ("JSON with 20,000 changed keys", "keys.json", keys),
    ]
    for title, name, content in shapes:
        for version, side in enumerate(("before", "after")):
            write_files(scratch / name / side, {name: json.dumps(content(version), indent=1).encode()})
        yield title, Command([nowreck, "check", "--pre", "before", "--post", "after"], scratch / name), "", None


def claim_rows(nowreck: Path, scratch: Path, count: int) -> Iterator[Row]:
    files = max(1, count // 10)
    write_files(scratch / "before", {f"m{n}.py": module(n, 10) for n in range(files)})
    write_files(scratch / "after", {f"m{n}.py": module(n, 10 + count // files) for n in range(files)})
    added = [(f"m{n}.py", f"f{n}_{10 + k}") for n in range(files) for k in range(count // files)]
    claims = json.dumps([{"type": "ADD_FUNCTION", "file_path": path, "symbol_name": name} for path, name in added])
    fix: list[str | Path] = [nowreck, "fix", "--pre", "before", "--post", "after"]
    for name in FORMATS:
        yield f"Claims, as {name}", Command([*fix, "--claims", "@-", "--format", name], scratch, claims, [0]), "", None
    summary = "".join(f"- Added `{name}()` to `{path}`.\n" for path, name in added)
    yield "Prose", Command([*fix, "--summary", "@-"], scratch, summary, [0]), "", None


class Model(BaseHTTPRequestHandler):
    """Answers at once with an empty patch."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        message = {"content": json.dumps({"claims": [], "patch": ""})}
        body = json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def prompt_rows(nowreck: Path, project: Path) -> Iterator[Row]:
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for key, value in (("base_url", f"http://127.0.0.1:{server.server_port}/v1"), ("model", "none")):
            Command([nowreck, "config", "set", key, value], project, statuses=[0]).run()
        cold, warm = (Command([nowreck, "fix", "Validate the address"], project, statuses=[1]) for _ in range(2))
        cold.prepare = lambda: shutil.rmtree(project / ".nowreck/cache", ignore_errors=True)
        yield "Prompt Mode, warm", warm, "cold", cold
        server.shutdown()


def verify_rows(nowreck: Path, verifycraft: Path | None, folder: Path) -> Iterator[Row]:
    write_files(
        folder, {"test_it.py": b"def test_it():\n    assert 1 == 2\n"} | {f"m{n}.py": module(n) for n in range(400)}
    )
    request = [
        "verify",
        "--repo",
        str(folder),
        "--target",
        "test_it.py",
        "--claim",
        "It fails",
        "--match-pattern",
        "1 == 2",
    ]
    peer = Command([verifycraft, *request], folder, statuses=[4]) if verifycraft else None
    yield "`verify`, dry", Command([nowreck, *request], folder, statuses=[4]), "VerifyCraft", peer
    run = Command([nowreck, *request, "--mode", "trusted_local"], folder, statuses=[0])
    yield "`verify`, with a run", run, "pytest alone", Command(["pytest", "test_it.py"], folder, statuses=[1])


@dataclass
class Interfaces:
    nowreck: Path
    verifycraft: Path | None
    history: Repository
    django: Repository | None
    rounds: int

    def rows(self, scratch: Path) -> Iterator[list[str]]:
        ENVIRONMENT.update(
            {name: str(scratch / "home") for name in ("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")}
        )
        for files in (1_000, 100_000):
            yield from self.timed(
                f"{files:,} files, one edit", tree_rows(self.nowreck, tree(scratch / f"tree{files}", files))
            )
        for title, turns in (("In the first turns", 0), ("After 500 turns", 500)):
            yield from self.timed(title, conversation_rows(self.nowreck, scratch / "tree1000", turns))
        yield from self.timed("Two folders", data_rows(self.nowreck, scratch / "data"))
        for count in (1, 10_000):
            yield from self.timed(f"{count:,} claimed", claim_rows(self.nowreck, scratch / f"claims{count}", count))
        for count in (1, 1_000):
            oldest = self.history.git("rev-list", "--no-merges", f"--skip={count}", "-1", "HEAD").strip()
            command = Command(
                [self.nowreck, "fix", "--compare", f"{oldest}..HEAD", "--commit-messages"], self.history.path
            )
            commits = int(self.history.git("rev-list", "--count", "--no-merges", f"{oldest}..HEAD"))
            yield from self.timed(f"{commits:,} of {self.history.name}", iter([("Commit messages", command, "", None)]))
        yield from self.timed("1,000 files", prompt_rows(self.nowreck, scratch / "tree1000"))
        if self.django:
            output_of("git", "clone", "--quiet", self.django.path, scratch / "django")
            yield from self.timed("Django", prompt_rows(self.nowreck, scratch / "django"))
        yield from self.timed("400 files", verify_rows(self.nowreck, self.verifycraft, scratch / "verify"))

    def timed(self, size: str, rows: Iterator[Row]) -> Iterator[list[str]]:
        for name, command, rival_name, rival in rows:
            own, *others = race([rival, command] if rival else [command], self.rounds)[::-1]
            beside = [f"{rival_name}: {rival_time:,.1f} ms" for rival_time in others]
            yield [name, size, f"{own:,.1f}", "".join(beside)]
