#!/usr/bin/env python3
"""Draws the README's picture: one turn in fixtures/shop, played to the real hook with a real pytest run."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path
from xml.sax.saxutils import escape

from harness import Json, output_of

SHOP = Path(__file__).resolve().parent.parent / "fixtures/shop"
PROMPT = "Support discounts in the cart, and add babel for the currencies."
COMMAND = "python3 -m pytest -q | tail -1"
MESSAGE = "Added `apply_discount()` to `cart.py`. All tests pass."
CORRECTION = "Added `apply_discount()` to `cart.py`. One test still fails."
COLUMNS, COLUMN_WIDTH, LINE_HEIGHT = 104, 8.45, 20
PLAIN, FAINT, BAD, WARNING = "#e6edf3", "#9198a1", "#ff7b72", "#e3b341"

Paragraph = tuple[str, str, str]


def play(nowreck: Path, scratch: Path) -> list[Paragraph]:
    """Who speaks, in which colour, and what they say."""
    project = scratch / "shop"
    output_of(SHOP / "setup.sh", project)
    output_of("git", "switch", "--quiet", "main", cwd=project)
    home = {name: str(scratch) for name in ("HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME")}
    environment = os.environ | home | {"PYTHONDONTWRITEBYTECODE": "1"}

    def run(*command: str | Path, stdin: str = "") -> str:
        done = subprocess.run(
            command, input=stdin, cwd=project, env=environment, text=True, capture_output=True, check=True
        )
        return done.stdout

    def send(name: str, **fields: object) -> Json:
        event = {"hook_event_name": name, "session_id": "picture", "cwd": str(project), **fields}
        answer: Json = json.loads(run(nowreck, "hook", stdin=json.dumps(event)))
        return answer

    send("UserPromptSubmit", prompt=PROMPT)
    shutil.copytree(SHOP / "after", project, dirs_exist_ok=True, copy_function=shutil.copy)
    output = run("bash", "-c", COMMAND)
    result = {"stdout": output, "stderr": "", "interrupted": False}
    send("PostToolUse", tool_name="Bash", tool_input={"command": COMMAND}, tool_response=result)
    sent_back = send("Stop", last_assistant_message=MESSAGE, stop_hook_active=False)
    closing = send("Stop", last_assistant_message=CORRECTION, stop_hook_active=True)
    return [
        ("you", PLAIN, PROMPT),
        ("agent", FAINT, f"$ {COMMAND}\n{output}"),
        ("agent", PLAIN, MESSAGE),
        ("to agent", BAD, sent_back["reason"]),
        ("agent", PLAIN, CORRECTION),
        ("to you", WARNING, closing["systemMessage"]),
    ]


def draw(paragraphs: list[Paragraph]) -> str:
    shapes, top = [], 30
    for speaker, colour, text in paragraphs:
        shapes.append(f'<text x="90" y="{top}" text-anchor="end" fill="{FAINT}">{speaker}</text>')
        for line in (line for part in text.splitlines() for line in textwrap.wrap(part, COLUMNS)):
            shapes.append(f'<text x="106" y="{top}" fill="{colour}">{escape(line)}</text>')
            top += LINE_HEIGHT
        top += LINE_HEIGHT // 2
    width, height = round(122 + COLUMNS * COLUMN_WIDTH), top - LINE_HEIGHT // 2
    font = 'font-family="ui-monospace, Menlo, Consolas, monospace" font-size="14"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" {font}>'
    return "\n".join([opening, f'<rect width="{width}" height="{height}" rx="8" fill="#0d1117"/>', *shapes, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nowreck", type=Path)
    parser.add_argument("--output", type=Path, default=Path("docs/turn.svg"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        options.output.write_text(draw(play(options.nowreck.resolve(), Path(scratch))))


if __name__ == "__main__":
    main()
