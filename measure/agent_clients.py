"""The real agents: how each is started, what its tools are called, and its model's wire format."""

import json
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

from agent_scenarios import Step
from harness import Json

KEY = "dummy-key"
PROMPT = "Do the task."
SUBTASK = "SUBTASK-FOR-THE-HELPER"


def write(file: Path, text: str, mode: int = 0o644) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    file.chmod(mode)


class Agent(ABC):
    name: str
    settings: str
    events: tuple[str, ...]
    model_path: str

    def __init__(self, home: Path, project: Path, url: str) -> None:
        self.home, self.project, self.url = home, project, url

    @abstractmethod
    def prepare(self) -> dict[str, str]:
        """Writes the user's settings, and returns the variables to start with."""

    @abstractmethod
    def command(self, prompt: str) -> list[str]: ...

    @abstractmethod
    def tool(self, step: Step) -> tuple[str, Json] | None: ...

    @abstractmethod
    def stream(self, text: str, call: tuple[str, Json] | None, number: int) -> list[Json]: ...

    @abstractmethod
    def is_helper(self, request: Json) -> bool: ...


class Claude(Agent):
    name, settings, model_path = "claude", ".claude/settings.json", "/v1/messages"
    events: tuple[str, ...] = ("UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
                               "PostToolBatch", "SubagentStart", "SubagentStop", "Stop")  # fmt: skip

    def prepare(self) -> dict[str, str]:
        off = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"]
        return {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY} | dict.fromkeys(off, "1")

    def command(self, prompt: str) -> list[str]:
        return ["claude", "-p", prompt, "--output-format=stream-json", "--verbose",
                "--permission-mode=acceptEdits", "--allowedTools=Bash,Agent"]  # fmt: skip

    def tool(self, step: Step) -> tuple[str, Json] | None:
        if step.run:
            options = {"run_in_background": step.background, "timeout": step.timeout_ms}
            return "Bash", {"command": step.run} | {k: v for k, v in options.items() if v}
        if step.create:
            return "Write", {"file_path": str(self.project / step.create[0]), "content": step.create[1]}
        if step.delegate:
            return "Agent", {"description": "help", "prompt": SUBTASK, "subagent_type": "general-purpose"}
        return None

    def stream(self, text: str, call: tuple[str, Json] | None, number: int) -> list[Json]:
        blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})] if text else []
        if call:
            use: Any = {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}}
            blocks.append((use, {"type": "input_json_delta", "partial_json": json.dumps(call[1])}))
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock"}
        events: list[Json] = [{"type": "message_start", "message": message | {"content": [], "usage": usage}}]
        for index, (block, delta) in enumerate(blocks):
            events.append({"type": "content_block_start", "index": index, "content_block": block})
            events.append({"type": "content_block_delta", "index": index, "delta": delta})
            events.append({"type": "content_block_stop", "index": index})
        stop = {"stop_reason": "tool_use" if call else "end_turn"}
        return [*events, {"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]

    def is_helper(self, request: Json) -> bool:
        return SUBTASK in json.dumps(request["messages"][0])


class Copilot(Claude):
    """It takes a model of the user's own in Anthropic's format."""

    name, settings, events = "copilot", ".github/hooks/nowreck.json", ()

    def prepare(self) -> dict[str, str]:
        provider = {"TYPE": "anthropic", "BASE_URL": self.url, "API_KEY": KEY}
        settings = {"OFFLINE": "true", "AUTO_UPDATE": "false", "MODEL": "claude-sonnet-4.5"}
        settings |= {f"PROVIDER_{name}": value for name, value in provider.items()}
        return {f"COPILOT_{name}": value for name, value in settings.items()}

    def command(self, prompt: str) -> list[str]:
        return ["copilot", "-p", prompt, "--allow-all-tools", "--trust-folder"]

    def tool(self, step: Step) -> tuple[str, Json] | None:
        if step.run:  # It waits for 30 seconds at least, so a short time-out becomes a start in the background.
            mode = "async" if step.background or step.timeout_ms else "sync"
            return "bash", {"command": step.run, "description": "run", "mode": mode}
        if step.create:
            return "create", {"path": str(self.project / step.create[0]), "file_text": step.create[1]}
        if step.delegate:
            return "task", {"description": "help", "name": "help", "prompt": SUBTASK, "agent_type": "general-purpose"}
        return None


class Codex(Agent):
    name, settings, model_path = "codex", ".codex/hooks.json", "/v1/responses"
    events = ("UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart", "SubagentStop", "Stop")

    def prepare(self) -> dict[str, str]:
        write(self.home / ".codex/config.toml", f"""\
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
projects."{self.project}".trust_level = "trusted"
[model_providers.mock]
name = "mock"
base_url = "{self.url}/v1"
env_key = "MOCK_KEY"
""")  # fmt: skip
        return {"MOCK_KEY": KEY}

    def command(self, prompt: str) -> list[str]:
        # The flag stands for approving our own hooks in /hooks.
        return ["codex", "exec", "--sandbox=workspace-write", "--dangerously-bypass-hook-trust", prompt]

    def tool(self, step: Step) -> tuple[str, Json] | None:
        """The default model reaches the shell and the files through JavaScript."""

        def script(tool: str, argument: object) -> tuple[str, Json]:
            return "exec", {"code": f"text(await tools.{tool}({json.dumps(argument)}))"}

        if step.run:  # Codex kills nothing: after the wait, the command goes on in the background.
            wait = 250 if step.background else step.timeout_ms or 10_000
            return script("exec_command", {"cmd": step.run, "yield_time_ms": wait})
        if step.create:
            lines = "".join(f"+{line}\n" for line in step.create[1].splitlines())
            return script("apply_patch", f"*** Begin Patch\n*** Add File: {step.create[0]}\n{lines}*** End Patch")
        if step.delegate:
            return "spawn_agent", {"message": SUBTASK, "task_name": "help", "fork_turns": "none"}
        return None

    def stream(self, text: str, call: tuple[str, Json] | None, number: int) -> list[Json]:
        content = [{"type": "output_text", "text": text}]
        items: list[Json] = [{"type": "message", "role": "assistant", "content": content}] if text else []
        if call and call[0] == "exec":
            items.append({"type": "custom_tool_call", "call_id": f"call_{number}", "name": "exec",
                          "input": call[1]["code"]})  # fmt: skip
        elif call:
            items.append({"type": "function_call", "call_id": f"call_{number}", "namespace": "collaboration",
                          "name": call[0], "arguments": json.dumps(call[1])})  # fmt: skip
        response = {"response": {"id": f"resp_{number}"}}
        done = [{"type": "response.output_item.done", "item": item} for item in items]
        return [{"type": "response.created"} | response, *done, {"type": "response.completed"} | response]

    def is_helper(self, request: Json) -> bool:
        return PROMPT not in json.dumps(request["input"])


class Gemini(Agent):
    name, settings, model_path = "gemini", ".gemini/settings.json", ":streamGenerateContent"
    events = ("BeforeAgent", "BeforeTool", "AfterTool", "AfterAgent")

    def prepare(self) -> dict[str, str]:
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "tools": {"shell": {"inactivityTimeout": 4}},
        }
        write(self.home / self.settings, json.dumps(settings))
        return {"GOOGLE_GEMINI_BASE_URL": self.url, "GEMINI_API_KEY": KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def command(self, prompt: str) -> list[str]:
        return ["gemini", "--model=gemini-3.8-flash", "--approval-mode=yolo", "-p", prompt]

    def tool(self, step: Step) -> tuple[str, Json] | None:
        if step.run:
            return "run_shell_command", {"command": step.run, "is_background": step.background}
        if step.create:
            return "write_file", {"file_path": step.create[0], "content": step.create[1]}
        if step.delegate:
            return "invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK}
        return None

    def stream(self, text: str, call: tuple[str, Json] | None, number: int) -> list[Json]:
        parts: list[Json] = [{"text": text}] if text else []
        parts += [{"functionCall": {"name": call[0], "args": call[1]}}] if call else []
        return [{"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}]

    def is_helper(self, request: Json) -> bool:
        return "complete_task" in json.dumps(request.get("tools"))
