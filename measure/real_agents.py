#!/usr/bin/env python3
"""Runs `nowreck hook` under the real coding agents, against a scripted model on loopback.

    npm install --prefix agents @anthropic-ai/claude-code @openai/codex @github/copilot @google/gemini-cli
    real_agents.py --nowreck BINARY --path "$PWD/agents/node_modules/.bin:NODE_BIN" [--save FOLDER]

NODE_BIN holds Node.js 22 or later. Last run with Claude Code 2.1.358, Codex 0.177.4, Copilot CLI 1.0.102 and
Gemini CLI 0.72.0.

Linux only. It moves itself into a network namespace that has only loopback, and gives each agent
an empty environment, a scratch home and a dummy key. Exits 0 if every scenario holds.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from agent_clients import PROMPT, Agent, Claude, Codex, Copilot, Gemini, write
from agent_scenarios import SCENARIOS, TESTS, Result, Scenario, Step
from harness import Json


class Model(ThreadingHTTPServer):
    agent: Agent

    def __init__(self, scenario: Scenario) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.steps, self.helper = list(scenario.steps), list(scenario.helper)
        self.requests: list[Json] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def answer(self, request: Json) -> list[Json]:
        self.requests.append(request)
        number, is_helper = len(self.requests), self.agent.is_helper(request)
        script = self.helper if is_helper else self.steps
        # A request without tools is a side job, such as making up a title.
        step = script.pop(0) if script and '"tools": [{' in json.dumps(request) else Step(say="Done.")
        time.sleep(step.pause)
        call = self.agent.tool(step)
        if is_helper and not call and isinstance(self.agent, Gemini):
            call = "complete_task", {"result": {"response": step.say}}
        return self.agent.stream(step.say, call, number)


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["content-length"]))
        if not self.path.split("?")[0].endswith(self.server.agent.model_path):
            self.send_error(404)
            return
        events = self.server.answer(json.loads(body))
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


RECORDER = """\
#!/usr/bin/env python3
import json, pathlib, sys, time
event = json.load(sys.stdin)
stem = f"{sys.argv[1]}/{time.time_ns()}-{event['hook_event_name']}"
file = pathlib.Path(event.get("transcript_path") or "/nowhere")
if event["hook_event_name"] in ("Stop", "AfterAgent", "PostToolUse") and file.is_file():
    pathlib.Path(stem + ".transcript.jsonl").write_bytes(file.read_bytes())
pathlib.Path(stem + ".json").write_text(json.dumps(event, indent=2) + "\\n")
print("{}")
"""


def set_up(kind: type[Agent], model: Model, root: Path, options: argparse.Namespace) -> dict[str, str]:
    """Makes a project with the hook and a recorder in it, and returns the agent's environment."""
    home, project, log = root / "home", root / "project", root / "log"
    for folder in home, project, log, root / "tmp":
        folder.mkdir()
    agent = model.agent = kind(home, project, f"http://127.0.0.1:{model.server_port}")
    write(root / "bin/record", RECORDER, 0o755)
    write(root / "bin/nowreck", f'#!/bin/sh\n"{options.nowreck}" "$@" | tee -a "{log}/replies.jsonl"\n', 0o755)
    write(home / ".gitconfig", "[user]\nname = A\nemail = a@example.com\n")
    path = f"{root}/bin:{options.path}:/usr/bin:/bin"
    env = {"HOME": str(home), "PATH": path, "TMPDIR": str(root / "tmp"), "SHELL": "/bin/bash"} | agent.prepare()
    for name, text in TESTS.items():
        write(project / name, text + "\n")

    def run(*command: str) -> None:
        subprocess.run(command, cwd=project, env=env, check=True, capture_output=True)

    run("git", "init")
    run(options.nowreck, "hook", "install", kind.name)
    settings = json.loads((project / kind.settings).read_text())
    for event in kind.events:
        settings["hooks"].setdefault(event, []).append({"hooks": [{"type": "command", "command": f"record {log}"}]})
    write(project / kind.settings, json.dumps(settings))
    run("git", "add", "--all")
    run("git", "commit", "--message=Start")
    return env


def play(kind: type[Agent], name: str, scenario: Scenario, options: argparse.Namespace) -> Result:
    with tempfile.TemporaryDirectory() as scratch, Model(scenario) as model:
        root, log = Path(scratch), Path(scratch, "log")
        env = set_up(kind, model, root, options)
        done = subprocess.run(model.agent.command(PROMPT), cwd=root / "project", env=env, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              timeout=180, check=False)  # fmt: skip
        model.shutdown()
        (log / "replies.jsonl").touch()
        result = Result(
            events=[json.loads(file.read_text()) for file in sorted(log.glob("*.json"))],
            replies=[json.loads(line) for line in (log / "replies.jsonl").read_text().splitlines()],
            requests=model.requests,
            output=done.stdout,
        )
        if options.save:
            save(result, root, options.save / kind.name / name)
        return result


def save(result: Result, root: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    texts = {"output.txt": result.output}
    numbers: dict[str, int] = {}
    for file in sorted((root / "log").iterdir()):
        stamp, _, rest = file.name.partition("-")
        number = numbers.setdefault(stamp, len(numbers) + 1)
        texts[f"{number:02}-{rest}" if rest else stamp] = file.read_text()
    fields = "transcript_path", "agent_transcript_path"
    paths = dict.fromkeys(event[it] for event in result.events for it in fields if event.get(it))
    for index, file in enumerate(filter(Path.is_file, map(Path, paths))):
        texts[f"final-{index}.transcript.jsonl"] = file.read_text()
    flat = "".join(c if c.isalnum() else "-" for c in str(root))
    for name, text in texts.items():
        plain = text.replace(str(root), "").replace(flat, "")
        if name.endswith(".json"):
            plain = json.dumps(clipped(json.loads(plain), 40_000), indent=2) + "\n"
        elif name.endswith(".transcript.jsonl"):  # These hold the agents' own long prompts.
            plain = "".join(json.dumps(clipped(json.loads(it), 600)) + "\n" for it in plain.splitlines())
        write(folder / name, plain)


def clipped(value: Any, most: int) -> Any:
    if isinstance(value, dict):
        return {key: clipped(it, most) for key, it in value.items()}
    if isinstance(value, list):
        return [clipped(it, most) for it in value]
    if isinstance(value, str) and len(value) > most:
        return f"{value[:200]}[clipped by real_agents.py: {len(value)} characters in all]{value[-200:]}"
    return value


def isolate() -> None:
    """Starts this program again in a network namespace of its own."""
    if not os.environ.get("IN_OWN_NETWORK"):
        unshare = ["unshare", "--net"] + (["--map-root-user"] if os.geteuid() else [])
        script = 'ip link set lo up && IN_OWN_NETWORK=1 exec "$@"'
        os.execvp("unshare", [*unshare, "sh", "-c", script, "sh", sys.executable, *sys.argv])
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("The network has more than loopback, so no agent is run.")


AGENTS: dict[str, type[Agent]] = {kind.name: kind for kind in (Claude, Codex, Copilot, Gemini)}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--nowreck", required=True, type=os.path.abspath)
    parser.add_argument("--path", required=True, help="absolute folders of the agents and Node.js, as in PATH")
    parser.add_argument("--save", type=Path, help="where to keep the payloads and transcripts")
    parser.add_argument("--agents", nargs="+", choices=AGENTS, default=list(AGENTS))
    parser.add_argument("--scenarios", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    isolate()
    failures = 0
    for agent in options.agents:
        if not shutil.which(agent, path=options.path):
            sys.exit(f"{agent} is not in --path.")
        for name in options.scenarios:
            result = play(AGENTS[agent], name, SCENARIOS[name], options)
            holds = SCENARIOS[name].holds(result)
            failures += not holds
            mark = "ok" if holds else "FAIL"
            print(f"{mark:5} {agent} {name}: {result.summary()}", flush=True)
    runs = len(options.agents) * len(options.scenarios)
    print(f"{runs - failures} of {runs} hold")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
