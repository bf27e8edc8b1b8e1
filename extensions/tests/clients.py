"""Claude Code and Codex, each in a scratch home whose only provider is the scripted model."""

from __future__ import annotations

import json
import socket
from abc import ABC, abstractmethod

from protocols import Json
from workspace import Workspace, call


def texts(value: object) -> list[str]:
    """Every text in a message's content, however it is nested."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, list):
        return [text for item in value for text in texts(item)]
    if isinstance(value, dict):
        return texts([value.get(key) for key in ("text", "content", "output")])
    return []


class Client(Workspace, ABC):
    def ask(self, prompt: str, *steps: Json, flags: tuple[str, ...] = ()) -> Json:
        """Sends one prompt, which the model answers with these steps. Gives its last request."""
        interfaces = [name for _, name in socket.if_nameindex()]
        assert interfaces == ["lo"], "these clients run only with no network; see test-agents.sh"
        self.script(*steps)
        self.run(*self.prompt_command(prompt), *flags)
        return self.bodies()[-1]

    def text(self, request: Json) -> str:
        return "\n".join(texts(request.get("messages") or request["input"]))

    @abstractmethod
    def prompt_command(self, prompt: str) -> list[str]: ...

    @abstractmethod
    def shell(self, command: str) -> Json:
        """The step that runs a command."""

    @abstractmethod
    def tool(self, name: str, /, **args: object) -> Json:
        """The step that calls one of ctx's tools."""

    @abstractmethod
    def results(self, request: Json) -> list[str]: ...


class Claude(Client):
    def configure_agents(self) -> None:
        self.env |= {
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.model.server_port}",
            "ANTHROPIC_API_KEY": "scripted",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        (self.home / ".claude").mkdir()
        allowed = {"permissions": {"allow": ["Bash(python3 *)", "mcp__ctx"]}}
        (self.home / ".claude/settings.json").write_text(json.dumps(allowed))

    def prompt_command(self, prompt: str) -> list[str]:
        return ["claude", "-p", prompt, "--permission-mode", "default"]

    def shell(self, command: str) -> Json:
        return call("Bash", command=command)

    def tool(self, name: str, /, **args: object) -> Json:
        return {"tool": f"mcp__ctx__{name}", "args": args}

    def results(self, request: Json) -> list[str]:
        contents = [message["content"] for message in request["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return ["\n".join(texts(block)) for block in blocks if block["type"] == "tool_result"]


class Codex(Client):
    def configure_agents(self) -> None:
        (self.home / ".codex").mkdir()
        (self.home / ".codex/config.toml").write_text(f"""\
model = "scripted"
model_provider = "scripted"
model_auto_compact_token_limit = 100000
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "http://127.0.0.1:{self.model.server_port}/v1"
""")

    def prompt_command(self, prompt: str) -> list[str]:
        # A user trusts the hooks in /hooks, which `exec` does not have.
        return ["codex", "exec", "--dangerously-bypass-hook-trust", prompt]

    def shell(self, command: str) -> Json:
        return call("exec_command", cmd=command, login=False)

    def tool(self, name: str, /, **args: object) -> Json:
        return {"tool": f"mcp__ctx.{name}", "args": args}

    def results(self, request: Json) -> list[str]:
        outputs = [item for item in request["input"] if item["type"] == "function_call_output"]
        return ["\n".join(texts(output)) for output in outputs]
