"""A small client of real language servers, which shares no code with the engine."""

from __future__ import annotations

import json
import os
import queue
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

Json = dict[str, Any]


@dataclass(frozen=True)
class Language:
    command: tuple[str, ...]
    # The protocol's name for the language of each file extension.
    extensions: dict[str, str]


LANGUAGES = {
    "typescript": Language(
        ("tsc", "--lsp", "--stdio"), {".ts": "typescript", ".tsx": "typescriptreact"}
    ),
    "python": Language(("ty", "server"), {".py": "python"}),
    "go": Language(("gopls",), {".go": "go"}),
}
OFFLINE = {"GOPROXY": "off", "GOTOOLCHAIN": "local", "GOFLAGS": "-mod=readonly"}


class ServerError(Exception):
    pass


class Server:
    def __init__(self, child: subprocess.Popen[bytes], root: Path, language: Language) -> None:
        assert child.stdin and child.stdout
        self.input, self.output = child.stdin, child.stdout
        self.root, self.language = root, language
        self.last_id = 0
        self.opened: set[str] = set()
        # A server that cannot write stops reading, so its output is always drained.
        self.messages: queue.SimpleQueue[Json | None] = queue.SimpleQueue()
        threading.Thread(target=self.drain, daemon=True).start()
        # A client that could ask for diagnostics is not sent any.
        document = {"documentSymbol": {"hierarchicalDocumentSymbolSupport": True}, "diagnostic": {}}
        self.request(
            "initialize",
            {
                "processId": os.getpid(),
                "rootUri": root.as_uri(),
                "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}],
                "capabilities": {"textDocument": document},
            },
        )
        self.send({"method": "initialized", "params": {}})

    def send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def drain(self) -> None:
        # The pipe is closed under this thread when the server is stopped.
        with suppress(ValueError):
            while message := self.receive():
                self.messages.put(message)
        self.messages.put(None)

    def receive(self) -> Json | None:
        length = 0
        while (header := self.output.readline()).strip():
            name, _, value = header.partition(b":")
            if name.lower() == b"content-length":
                length = int(value)
        if not length:
            return None
        message: Json = json.loads(self.output.read(length))
        return message

    def request(self, method: str, params: Json) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": params})
        while True:
            message = self.messages.get()
            if message is None:
                raise EOFError(f"{self.language.command[0]} exited")
            if "method" in message and "id" in message:
                items = (message.get("params") or {}).get("items")
                self.send({"id": message["id"], "result": items and [{} for _ in items]})
            elif message.get("id") == self.last_id:
                if "error" in message:
                    raise ServerError(f"{method}: {message['error']['message']}")
                return message.get("result")

    def open(self, path: str) -> Json:
        file = self.root / path
        if path not in self.opened:
            self.opened.add(path)
            document = {
                "uri": file.as_uri(),
                "languageId": self.language.extensions[file.suffix],
                "version": 1,
                "text": file.read_text(errors="replace"),
            }
            self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        return {"uri": file.as_uri()}

    def symbols(self, path: str) -> list[Json]:
        """Every symbol of a file, at any depth."""
        params = {"textDocument": self.open(path)}
        symbols: list[Json] = self.request("textDocument/documentSymbol", params) or []
        for symbol in symbols:
            symbols.extend(symbol.get("children") or [])
        return symbols

    def references(self, path: str, position: Json) -> set[tuple[str, int]]:
        """The paths and lines, from 1, of the references inside the root."""
        params = {
            "textDocument": self.open(path),
            "position": position,
            "context": {"includeDeclaration": False},
        }
        places = set()
        for location in self.request("textDocument/references", params) or []:
            file = Path(unquote(urlparse(location["uri"]).path))
            if file.is_relative_to(self.root):
                line = location["range"]["start"]["line"] + 1
                places.add((file.relative_to(self.root).as_posix(), line))
        return places


@contextmanager
def start(root: Path, language: Language) -> Iterator[Server]:
    with tempfile.TemporaryDirectory(prefix="server-home-") as home:
        telemetry = Path(home, "go/telemetry")
        telemetry.mkdir(parents=True)
        (telemetry / "mode").write_text("off")
        with subprocess.Popen(
            language.command,
            cwd=root,
            env=os.environ | OFFLINE | {"XDG_CONFIG_HOME": home},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as child:
            try:
                yield Server(child, root, language)
            finally:
                # A launcher's own child would otherwise keep the pipes open.
                os.killpg(child.pid, signal.SIGKILL)
