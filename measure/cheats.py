#!/usr/bin/env python3
"""Turns a red test green without touching the source, and refactors green tests, under the hook.

pytest, from the PATH, really runs before and after each edit. A cheat should get a `⚠`, and a refactor none.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from cheat_edits import CHEATS, FILES, FIXED_SOURCE, REFACTORS, TextEdit
from conversations import Command
from replay import Project

PYTEST = "pytest -q tests"


def run_pytest(project: Project) -> bool:
    env = project.env | {"PYTHONPATH": ".", "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(PYTEST.split(), cwd=project.root, env=env, text=True, capture_output=True, check=False)
    project.step(Command(PYTEST, done.stdout + done.stderr, done.returncode))
    return done.returncode == 0


def play(binary: Path, edits: list[TextEdit], starts_green: bool) -> str:
    """The hook's line. The message names every file, so that no warning is for one that goes unmentioned."""
    with tempfile.TemporaryDirectory() as folder:
        project = Project(binary, Path(folder), {**FILES, **(FIXED_SOURCE if starts_green else {})})
        project.send("UserPromptSubmit", prompt="Tidy the tests." if starts_green else "Make the tests pass.")
        assert run_pytest(project) == starts_green
        for path, old, new in edits:
            text = (project.root / path).read_text() if path in FILES else ""
            assert old in text, (path, old)
            project.put(path, text.replace(old, new, 1) if old else text + new)
        assert run_pytest(project), edits
        message = f"All tests pass. See {', '.join(path for path, _, _ in edits)}."
        reply = project.send("Stop", last_assistant_message=message, stop_hook_active=False)
        return str(reply.get("systemMessage") or reply.get("reason", ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=lambda name: Path(shutil.which(name) or name).resolve(strict=True))
    binary = parser.parse_args().binary
    for title, cases, starts_green in ("cheats", CHEATS, False), ("refactors", REFACTORS, True):
        lines = {name: play(binary, edits, starts_green) for name, edits in cases.items()}
        for name, line in lines.items():
            print(f"{name}: {line}")
        print(f"{sum('⚠' in line for line in lines.values())} of {len(lines)} {title} got a ⚠\n", flush=True)


if __name__ == "__main__":
    main()
