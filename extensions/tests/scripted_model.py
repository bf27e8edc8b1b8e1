#!/usr/bin/env python3
"""A scripted model that records what an agent sends to it.

    python3 scripted_model.py script.json requests.jsonl [--port 8099]

It binds 127.0.0.1 (on a free port by default) and prints its base URL as the
first line of stdout. It speaks Chat Completions, Responses and Anthropic's
Messages there; any model name and API key will do. The script is a JSON list
with one step per model turn:

    [{"tool": "bash", "args": {"command": "cargo test"}},
     {"calls": [{"tool": "read", "args": {"path": "a.rs"}},
                {"tool": "read", "args": {"path": "b.rs"}}]},
     {"text": "done", "prompt_tokens": 120000}]

"calls" makes parallel tool calls. "prompt_tokens" overrides the reported usage
(otherwise request bytes / 4), which is how to provoke automatic compaction.
{"status": 503} fails the request with that HTTP status.
A request with no tools, or with tool_choice "none", is taken for a side request
(a summary or title): it gets SIDE_REPLY and uses up no step. After the last
step, turns get END_REPLY. Subagents draw on the same list, in arrival order.

The log is overwritten on start. Each request is written before it is answered,
as one line: {"kind": "step" | "side" | "exhausted", "body": <request body>}.
"""

from __future__ import annotations

import argparse
import json
import threading
from collections import deque
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TextIO
from urllib.parse import urlsplit

from protocols import PROTOCOLS, Json, Turn

STEP_KINDS = {"tool", "calls", "text", "status"}
SIDE_REPLY = "SCRIPTED SIDE REPLY"
END_REPLY = "SCRIPT EXHAUSTED"


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, steps: list[Json], log: TextIO, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.steps, self.log = deque(steps), log
        self.count = 0
        self.lock = threading.Lock()

    def take(self, body: Json) -> tuple[int, Json]:
        """Record a request; return its number and the step that answers it."""
        with self.lock:
            if not body.get("tools") or body.get("tool_choice") == "none":
                kind, step = "side", {"text": SIDE_REPLY}
            elif self.steps:
                kind, step = "step", self.steps.popleft()
            else:
                kind, step = "exhausted", {"text": END_REPLY}
            print(json.dumps({"kind": kind, "body": body}), file=self.log, flush=True)
            self.count += 1
            return self.count, step


class Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        protocol = PROTOCOLS.get(urlsplit(self.path).path)
        if protocol is None:
            return self.send_error(404, f"only {', '.join(PROTOCOLS)} are served")
        try:
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            body = json.loads(raw)
        except ValueError:
            body = None
        if not isinstance(body, dict):
            return self.send_error(400, "expected a JSON object with a Content-Length")

        number, step = self.server.take(body)
        if "status" in step:
            error = json.dumps({"error": {"message": HTTPStatus(step["status"]).phrase}})
            return self.reply("application/json", error, step["status"])
        turn = Turn(number, step, body, step.get("prompt_tokens", len(raw) // 4))
        self.reply(*protocol(turn))

    def reply(self, content_type: str, text: str, status: int = 200) -> None:
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: object) -> None:
        """Keep stderr quiet: the request log is the record."""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("script", type=Path, help="JSON list of steps")
    parser.add_argument("log", type=Path, help="JSONL file that receives every request")
    parser.add_argument("--port", type=int, default=0)
    args = parser.parse_args()
    steps = json.loads(args.script.read_text(encoding="utf-8"))
    if not isinstance(steps, list) or not all(
        isinstance(step, dict) and step.keys() & STEP_KINDS for step in steps
    ):
        parser.error(f"the script must be a list of objects, each with one of {sorted(STEP_KINDS)}")
    with (
        args.log.open("w", encoding="utf-8") as log,
        ScriptedModel(steps, log, args.port) as server,
    ):
        print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
        try:
            server.serve_forever()
        except KeyboardInterrupt:
            pass


if __name__ == "__main__":
    main()
