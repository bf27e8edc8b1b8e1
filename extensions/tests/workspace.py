"""A scratch home and project in which a real agent talks to the scripted model."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from protocols import Json
from scripted_model import ScriptedModel

CLONE = Path(__file__).resolve().parents[2]
EXTENSION = CLONE / "extensions/pi"
PROJECT = Path(__file__).with_name("project")
TIMEOUT_SECONDS = 300
LOCAL_PROVIDERS = ["ollama", "llama.cpp", "lm-studio", "vllm", "litellm"]
OFFLINE = {
    "PI_OFFLINE": "1",
    "PI_SKIP_VERSION_CHECK": "1",
    "PI_TELEMETRY": "0",
    "OTEL_SDK_DISABLED": "true",
    "AWS_EC2_METADATA_DISABLED": "true",
    "DO_NOT_TRACK": "1",
}


def program(name: str) -> Path:
    found = shutil.which(name)
    assert found, f"{name} is not on PATH; run these tests with scripts/test-agents.sh"
    return Path(found)


def call(tool: str, **args: object) -> Json:
    """A step of the model's script."""
    return {"tool": tool, "args": args}


def text_of(message: Json) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text", "") for block in content)


@dataclass
class Request:
    """What the model was sent in one turn."""

    body: Json

    @property
    def text(self) -> str:
        return "\n".join(text_of(message) for message in self.body["messages"])

    @property
    def tools(self) -> list[str]:
        return [tool["function"]["name"] for tool in self.body["tools"]]

    @property
    def results(self) -> list[str]:
        return [text_of(message) for message in self.body["messages"] if message["role"] == "tool"]


class Workspace:
    def __init__(self, folder: Path, agent: str, model: ScriptedModel) -> None:
        folder = folder.resolve()
        self.agent, self.model = agent, model
        self.log = folder / "requests.jsonl"
        self.home, self.project = folder / "home", folder / "project"
        self.bin = self.home / ".local/bin"
        for path in (self.bin, folder / "tmp"):
            path.mkdir(parents=True)
        shutil.copytree(PROJECT, self.project)
        inherited = [path for path in os.get_exec_path() if not Path(path, "ctx").exists()]
        self.env = {
            **OFFLINE,
            "HOME": str(self.home),
            "TMPDIR": str(folder / "tmp"),
            "PATH": os.pathsep.join([str(self.bin), *inherited]),
            "CTX_LSP": "off",
        }
        self.configure_agents()
        self.run("git", "init", "--quiet")

    def configure_agents(self) -> None:
        """The scripted model is the only provider, and nothing looks for updates or others."""
        models = [
            {"id": name, "contextWindow": 200_000, "maxTokens": 4096}
            for name in ("default", "small", "large")
        ]
        url = f"http://127.0.0.1:{self.model.server_port}/v1"
        provider = {"baseUrl": url, "api": "openai-completions", "apiKey": "-", "models": models}
        common = {"compaction": {"keepRecentTokens": 50}, "retry": {"baseDelayMs": 10}}
        catalog = program("omp").resolve().parents[2] / "pi-catalog/src/models.json"
        quiet = {
            "startup": {"checkUpdate": False, "setupWizard": False},
            "marketplace": {"autoUpdate": "off"},
            "dev": {"autoqa": False},
            "disabledProviders": [*LOCAL_PROVIDERS, *json.loads(catalog.read_bytes())],
        }
        files = {
            ".pi/agent/models.json": {"providers": {"scripted": provider}},
            ".pi/agent/settings.json": common,
            ".omp/agent/models.yml": {"providers": {"scripted": provider}},
            ".omp/agent/config.yml": {**common, **quiet},
        }
        for name, content in files.items():
            (self.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.home / name).write_text(json.dumps(content))

    def provide_ctx(self) -> None:
        """Puts ctx on the agent's path, through a script that records the id of each server."""
        script = self.bin / "ctx"
        record = f"[ \"$1\" != serve ] || echo $$ >>'{self.home}/servers'"
        script.write_text(f"#!/bin/sh\n{record}\nexec '{program('ctx')}' \"$@\"\n")
        script.chmod(0o755)

    @property
    def flags(self) -> list[str]:
        own = ["--no-title", "--no-lsp"] if self.agent == "omp" else []
        return ["--model", "scripted/default", *own]

    @property
    def command(self) -> list[str]:
        return [self.agent, *self.flags, "--extension", str(EXTENSION)]

    def run(self, *command: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
        outcome = subprocess.run(
            command,
            cwd=self.project,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        assert outcome.returncode == 0 or not check, outcome
        return outcome

    def script(self, *steps: Json) -> None:
        self.model.steps.extend([*steps, {"text": "done"}])

    def requests(self) -> list[Request]:
        return [Request(body) for body in self.bodies()]

    def bodies(self) -> list[Json]:
        with self.model.lock:
            records = [json.loads(line) for line in self.log.read_text().splitlines()]
        return [record["body"] for record in records if record["kind"] != "side"]


@contextmanager
def serving(folder: Path) -> Iterator[ScriptedModel]:
    """The scripted model, which writes its log in this folder."""
    with (folder / "requests.jsonl").open("w") as log, ScriptedModel([], log) as model:
        threading.Thread(target=model.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
