"""Plays the user of an agent, through its RPC mode."""

from __future__ import annotations

import json
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from protocols import Json
from workspace import TIMEOUT_SECONDS, Request, Workspace


class Conversation:
    def __init__(self, space: Workspace, process: subprocess.Popen[bytes]) -> None:
        self.space, self.process = space, process
        self.events: list[Json] = []
        # What the user will answer to each confirmation, in order.
        self.answers: deque[bool] = deque()

    def say(self, message: str, *steps: Json) -> Request:
        """Sends a prompt that the model answers with these steps. Gives its last request."""
        self.space.script(*steps)
        self.send({"type": "prompt", "message": message})
        end = "agent_settled" if self.space.agent == "pi" else "agent_end"
        self.wait_for(lambda event: event["type"] == end and not self.space.model.steps)
        while self.command("get_state")["isStreaming"]:
            pass
        return self.space.requests()[-1]

    def slash(self, command: str) -> str:
        """Runs a command of the extension. Gives what it then tells the user."""
        self.send({"type": "prompt", "message": command})
        return str(self.wait_for(lambda event: event.get("method") == "notify")["message"])

    def command(self, name: str) -> Json:
        self.send({"type": name})
        response = self.wait_for(lambda event: event.get("command") == name)
        data: Json = response.get("data", {})
        return data

    def shown(self, method: str, field: str) -> list[str]:
        """The texts that the user has been shown through one method of the interface."""
        return [event.get(field, "") for event in self.events if event.get("method") == method]

    def send(self, message: Json) -> None:
        assert self.process.stdin
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Json], bool]) -> Json:
        assert self.process.stdout
        for line in self.process.stdout:
            event: Json = json.loads(line)
            self.events.append(event)
            assert event["type"] != "extension_error" and event.get("success", True), event
            if event.get("method") == "confirm":
                answer = {"id": event["id"], "confirmed": self.answers.popleft()}
                self.send({"type": "extension_ui_response", **answer})
            if is_wanted(event):
                return event
        raise AssertionError(f"the agent ended or timed out after {self.events[-3:]}")


@contextmanager
def converse(space: Workspace, command: Sequence[str] = ()) -> Iterator[Conversation]:
    with subprocess.Popen(
        [*(command or space.command), "--mode", "rpc"],
        cwd=space.project,
        env=space.env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        deadline = threading.Timer(TIMEOUT_SECONDS, process.kill)
        deadline.start()
        try:
            yield Conversation(space, process)
            process.communicate()
        finally:
            deadline.cancel()
            process.kill()
