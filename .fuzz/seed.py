#!/usr/bin/env python3
"""Fills the corpus with a first input for each target from each of the fixtures that suits it."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
FIXTURES = FUZZ.parent / "fixtures"
MARKUP = (".vue", ".svelte", ".ipynb")


def write(target: str, *fields: str) -> None:
    data = "\0".join(fields).encode()
    folder = FUZZ / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


def events(command: str, output: str, status: int) -> Iterator[dict[str, object]]:
    """One command, as Claude Code, Codex, Copilot CLI, Cursor and Gemini CLI each tell of it."""
    call = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": command}}
    yield {**call, "tool_response": {"stdout": output, "stderr": ""}}
    yield {**call, "turn_id": "1", "tool_response": output}
    yield {**call, "tool_result": {"text_result_for_llm": f"{output}<shellId: 1 completed with exit code {status}>"}}
    result = json.dumps({"exitCode": status, "output": output})
    yield {**call, "hook_event_name": "postToolUse", "tool_name": "Shell", "tool_output": result}
    response = {"llmContent": f"Output: {output}\nExit Code: {status}\nProcess Group PGID: 7"}
    yield {**call, "hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_response": response}


def seed_runs() -> None:
    for sample in FIXTURES.glob("runs/*.txt"):
        command, rest = sample.read_text(encoding="utf-8").removeprefix("$ ").split("\n", 1)
        output, status = rest.rsplit("exit ", 1)
        for line in (command, f"cd app && CI=1 timeout 60 bash -c '{command}' 2>&1 | grep -i fail | tail -5; echo $?"):
            write("command_line", line)
            write("runner_output", line, output)
        for event in events(command, output[-200:], int(status)):
            write("hook_event", json.dumps(event, ensure_ascii=False))


def seed_case(fixture: str, case: str) -> None:
    parts = re.split(r"^--- (.*)\n", case, flags=re.MULTILINE)
    sections = {" ".join(title.split()[:2]): text for title, text in zip(parts[1::2], parts[2::2], strict=True)}
    messages = [line.partition(" ")[2].replace("\\n", "\n") for line in sections.get("sentences", "").splitlines()]
    messages += [sections["summary"]] if "summary" in sections else []
    paths = sorted({title.split()[1] for title in sections if title.startswith(("pre ", "post "))})
    for path in paths:
        change = (path, sections.get(f"pre {path}", ""), sections.get(f"post {path}", ""))
        if path.endswith(MARKUP):
            write("markup", *change)
        elif fixture.startswith("test_warnings"):
            write("test_code", *change)
        elif fixture.startswith(("data", "loosened")):
            write("data_file", *change, *messages[:1])
        for message in messages if path == paths[0] else []:
            write("prose", message)
            write("hook_event", json.dumps({"hook_event_name": "Stop", "last_assistant_message": message}))


def main() -> None:
    seed_runs()
    for fixture in FIXTURES.glob("cases/*.txt"):
        for case in re.split(r"^=== ", fixture.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            seed_case(fixture.name, case)


if __name__ == "__main__":
    main()
