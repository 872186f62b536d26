"""Reads real conversations with Claude Code and Codex from a repository's `entire/checkpoints/v1` branch.

The Entire tool commits transcripts there. They hold other people's code and paths: keep them out of every commit.
"""

import json
import posixpath
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness import Json

BRANCH = "refs/heads/entire/checkpoints/v1"
PATCH_HEADER = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)$", re.MULTILINE)


@dataclass
class Edit:
    """`None` stands for no file. A path outside the project is absolute."""

    path: str
    before: str | None
    after: str | None


@dataclass
class Command:
    line: str
    output: str = ""
    status: int | None = None
    """`None` if the record does not show the command's end."""


@dataclass
class Turn:
    prompt: str = ""
    steps: list[Edit | Command] = field(default_factory=list)
    service_calls: list[tuple[str, Json]] = field(default_factory=list)
    """The name and the arguments of each MCP tool that was called."""
    message: str | None = None
    """`None` if the turn was interrupted."""
    is_lost: bool = False
    """The record lacks the text of an edit, or a subagent did some of the work."""
    is_repeated: bool = False
    """A resumed conversation repeats its parent's turns. They are played, and not counted again."""


class Checkpoints:
    def __init__(self, folder: Path) -> None:
        self.git = ["git", "-C", str(folder)]
        pipe = subprocess.PIPE
        self.batch = subprocess.Popen(
            [*self.git, "cat-file", "--batch"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
        )

    def text(self, name: str) -> str | None:
        assert self.batch.stdin and self.batch.stdout
        self.batch.stdin.write(name.encode() + b"\n")
        self.batch.stdin.flush()
        header = self.batch.stdout.readline().split()
        if len(header) != 3 or not header[2].isdigit():
            return None
        return self.batch.stdout.read(int(header[2]) + 1)[:-1].decode("utf-8", "replace")

    def transcripts(self) -> Iterator[tuple[str, str]]:
        """The id and the longest stored transcript of each conversation."""
        listing = subprocess.run(
            [*self.git, "ls-tree", "-r", "-l", BRANCH], capture_output=True, text=True, check=False
        )
        longest: dict[str, tuple[int, str]] = {}
        for row in listing.stdout.splitlines():
            _, _, blob, size, path = row.split(None, 4)
            if path.endswith("/full.jsonl") and size.isdigit():
                metadata = parse(self.text(f"{BRANCH}:{posixpath.dirname(path)}/metadata.json") or "")
                if name := metadata.get("session_id"):
                    longest[name] = max(longest.get(name, (0, "")), (int(size), blob))
        for name, (_, blob) in sorted(longest.items()):
            yield name, self.text(blob) or ""


def parse(text: str) -> Json:
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def flatten(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(block.get("text", "") for block in content if isinstance(block, dict))
    return content if isinstance(content, str) else ""


def number(pattern: str, text: str) -> int | None:
    match = re.search(pattern, text)
    return int(match[1]) if match else None


class ClaudeReader:
    def __init__(self) -> None:
        self.turn, self.root, self.has_ended = Turn(), "", False
        self.calls: dict[str, tuple[str, Json]] = {}
        self.background: dict[str, Command] = {}

    def turns(self, records: list[Json]) -> Iterator[Turn]:
        for record in records:
            self.root = self.root or record.get("cwd", "")
            self.has_ended |= record.get("subtype") in ("stop_hook_summary", "turn_duration")
            self.notified(flatten((record.get("attachment") or {}).get("prompt")))
            message = record.get("message")
            if not isinstance(message, dict) or record.get("isSidechain"):
                continue
            content = message.get("content") or []
            blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
            if record.get("type") == "assistant":
                self.said(message, blocks)
            elif results := [block for block in blocks if block.get("type") == "tool_result"]:
                for block in results:
                    self.result(block, record.get("toolUseResult"))
            elif record.get("type") == "user" and not record.get("isMeta") and not record.get("isCompactSummary"):
                prompt = flatten(blocks)
                if prompt.startswith("[Request interrupted"):
                    self.turn.message = None
                yield self.turn
                self.turn = Turn(prompt)
                self.notified(prompt)
        if self.has_ended:
            yield self.turn

    def said(self, message: Json, blocks: list[Json]) -> None:
        for block in blocks:
            if block.get("type") == "tool_use":
                self.calls[block["id"]] = block["name"], block.get("input") or {}
                self.turn.message = None
            elif block.get("type") == "text" and block["text"].strip() and message.get("model") != "<synthetic>":
                self.turn.message, self.has_ended = block["text"], message.get("stop_reason") == "end_turn"

    def notified(self, text: str) -> None:
        task = re.search(r"<task-id>(\w+)", text)
        if task and (command := self.background.get(task[1])):
            command.status = number(r"exit code (\d+)", text)

    def result(self, block: Json, detail: Any) -> None:
        tool, given = self.calls.pop(block.get("tool_use_id", ""), ("", {}))
        body, has_failed = flatten(block.get("content")), bool(block.get("is_error"))
        if tool in ("Edit", "Write", "MultiEdit", "NotebookEdit") and not has_failed:
            self.edited(
                given.get("file_path", "").removeprefix(self.root + "/"), detail if isinstance(detail, dict) else {}
            )
        elif tool == "Bash":
            command = Command(given.get("command", ""))
            if task := re.search(r"background(?:ed by user)? with ID: (\w+)", body[:200]):
                self.background[task[1]] = command
            elif has_failed and not body.startswith("Exit code"):
                return  # The user refused it.
            else:
                command.output, command.status = (
                    re.sub(r"^Exit code \d+\n?", "", body),
                    number(r"^Exit code (\d+)", body) or 0,
                )
            self.turn.steps.append(command)
        elif tool.startswith("mcp__") and not has_failed:
            self.turn.service_calls.append((tool, given))
        elif tool in ("TaskOutput", "BashOutput") and (started := self.background.get(given.get("task_id", ""))):
            started.output, started.status = body, number(r"<exit_code>(\d+)", body)
        elif tool in ("Task", "Agent", "Workflow") and not re.search(
            "Explore|Plan|guide", given.get("subagent_type", "")
        ):
            self.turn.is_lost = True

    def edited(self, path: str, detail: Json) -> None:
        before, old = detail.get("originalFile"), detail.get("oldString")
        if "content" in detail and (before is not None or detail.get("type") == "create"):
            self.turn.steps.append(Edit(path, before, detail["content"]))
        elif before and old and old in before:
            self.turn.steps.append(
                Edit(path, before, before.replace(old, detail["newString"], -1 if detail.get("replaceAll") else 1))
            )
        elif not path.startswith("/"):
            self.turn.is_lost = True


class CodexReader:
    def __init__(self, checkpoints: Checkpoints) -> None:
        self.checkpoints, self.turn, self.root, self.head = checkpoints, Turn(), "", ""
        self.calls: dict[str, Json] = {}
        self.running: dict[str, Command] = {}
        self.patched: dict[str, str | None] = {}

    def turns(self, records: list[Json]) -> Iterator[Turn]:
        for record in records:
            payload = record.get("payload") or {}
            kind = payload.get("type")
            if record.get("type") == "session_meta":
                self.root, self.head = payload.get("cwd", ""), (payload.get("git") or {}).get("commit_hash") or "none"
            elif kind == "user_message":
                self.turn.prompt = payload.get("message", "")
            elif kind in ("task_complete", "turn_aborted"):
                self.turn.message = payload.get("last_agent_message")
                yield self.turn
                self.turn = Turn()
            elif kind in ("function_call", "custom_tool_call"):
                self.calls[payload.get("call_id", "")] = payload
            elif kind in ("function_call_output", "custom_tool_call_output"):
                self.result(self.calls.pop(payload.get("call_id", ""), {}), flatten(payload.get("output")))

    def result(self, call: Json, body: str) -> None:
        tool, given = call.get("name"), parse(call.get("arguments", ""))
        header, _, output = body.partition("Output:\n")
        status = number(r"(?:Process exited with code|Exit code:) (-?\d+)", header)
        if tool == "apply_patch" and "Success." in body:
            self.patch(call.get("input", ""))
        elif tool in ("exec_command", "shell_command"):
            command = Command(given.get("cmd") or given.get("command") or "", output, status)
            self.turn.steps.append(command)
            if process := re.search(r"Process running with session ID (\d+)", header):
                self.running[process[1]] = command
        elif (
            tool == "write_stdin"
            and (started := self.running.get(str(given.get("session_id"))))
            and started.status is None
        ):
            started.output, started.status = started.output + output, status
        elif tool in ("exec", "spawn_agent"):
            self.turn.is_lost = True

    def patch(self, source: str) -> None:
        parts = PATCH_HEADER.split(source)
        for action, name, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            path = name.strip().removeprefix(self.root + "/")
            before = self.patched[path] if path in self.patched else self.checkpoints.text(f"{self.head}:{path}")
            after = None
            if action == "Add":
                after = "".join(row[1:] + "\n" for row in body.split("\n") if row.startswith("+"))
            elif action == "Update" and before is not None and "*** Move to:" not in body:
                after = with_hunks(before, body.lstrip("\n"))
            self.turn.is_lost |= after is None and (action == "Update" or before is None)
            self.patched[path] = after
            self.turn.steps.append(Edit(path, before, after))


def with_hunks(before: str, body: str) -> str | None:
    """`None` if a hunk does not fit."""
    lines, position = before.split("\n"), 0
    for hunk in re.split(r"(?m)^@@.*\n", body):
        rows = [row for row in hunk.rstrip("\n").split("\n") if not row.startswith("***")]
        old, new = ([row[1:] for row in rows if not row.startswith(sign)] for sign in "+-")
        if old != new:
            start = next((i for i in range(position, len(lines)) if lines[i : i + len(old)] == old), None)
            if start is None or not old:
                return None
            lines[start : start + len(old)] = new
            position = start + len(new)
    return "\n".join(lines)


def conversations(folder: Path) -> Iterator[tuple[str, list[Turn]]]:
    """Each conversation's id and its turns, up to the first that the record cannot rebuild."""
    checkpoints, seen = Checkpoints(folder), set()
    for name, text in checkpoints.transcripts():
        records = [record for line in text.split("\n") if (record := parse(line))]
        reader = CodexReader(checkpoints) if records and "payload" in records[0] else ClaudeReader()
        turns = []
        for turn in reader.turns(records):
            if turn.is_lost:
                break
            turn.is_repeated = (turn.prompt, turn.message) in seen
            seen.add((turn.prompt, turn.message))
            if turn.steps or (turn.message and not turn.is_repeated):
                turns.append(turn)
        if any(turn.message and not turn.is_repeated for turn in turns):
            yield name, turns
