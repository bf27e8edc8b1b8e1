"""One `ctx serve` child, spoken to in JSON-RPC."""

import itertools
import json
import subprocess
import threading
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from typing import Any

from ._errors import RequestError, ServerGone

PROTOCOL = 1
KEPT_STDERR_LINES = 5
# The server refuses a longer message unread, so its error would name no request.
MAX_MESSAGE_BYTES = 16 << 20
HANDSHAKE_SECONDS = 60
EXIT_SECONDS = 5


class Server:
    def __init__(self, binary: str, root: str) -> None:
        pipe = subprocess.PIPE
        try:
            # A session of its own keeps the user's Ctrl-C from it. It exits when its input closes.
            self._process = subprocess.Popen(
                [binary, "serve", f"--root={root}"],
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
            )
        except OSError as error:
            raise ServerGone(f"cannot start {binary}: {error}") from error
        self.gone: ServerGone | None = None
        self._ids = itertools.count(1)
        self._waiting: dict[int, Future[Any]] = {}
        # Apart, so that a write to a full pipe never holds up the reading that would empty it.
        self._state, self._writing = threading.Lock(), threading.Lock()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self._greet(binary)

    def submit(self, method: str, params: Mapping[str, object]) -> Future[Any]:
        future: Future[Any] = Future()
        number = next(self._ids)
        line = encode({"id": number, "method": method, "params": params})
        with self._state:
            if self.gone:
                raise self.gone
            self._waiting[number] = future
        self._write(line)

        def stop_if_cancelled(done: Future[Any]) -> None:
            if done.cancelled():
                self._write(encode({"method": "$/cancelRequest", "params": {"id": number}}))

        future.add_done_callback(stop_if_cancelled)
        return future

    def close(self) -> None:
        """Lets the process answer what it has read, and ends it if that takes long."""
        assert self._process.stdin
        with self._writing, suppress(OSError):
            self._process.stdin.close()
        self._reader.join(EXIT_SECONDS)
        self._process.kill()
        self._process.wait()

    def _greet(self, binary: str) -> None:
        try:
            protocol = self.submit("initialize", {}).result(HANDSHAKE_SECONDS)["protocol"]
        except (RequestError, TimeoutError):
            protocol = None
        except BaseException:
            self.close()
            raise
        if protocol != PROTOCOL:
            self.close()
            raise ServerGone(f"{binary} is of another release than this client; upgrade both")

    def _write(self, line: bytes) -> None:
        assert self._process.stdin
        # After a failed write the output ends too, and the reader knows the cause.
        with self._writing, suppress(OSError, ValueError):
            self._process.stdin.write(line)
            self._process.stdin.flush()

    def _read(self) -> None:
        stdout, stderr = self._process.stdout, self._process.stderr
        assert stdout and stderr
        said: deque[bytes] = deque(maxlen=KEPT_STDERR_LINES)
        listener = threading.Thread(target=said.extend, args=[stderr], daemon=True)
        listener.start()
        try:
            for line in stdout:
                self._receive(json.loads(line))
        except (ValueError, AttributeError):
            said.append(b"ctx serve wrote something that is no reply")
            self._process.kill()
        status = self._process.wait()
        listener.join()
        stdout.close()
        stderr.close()
        cause = b"".join(said).decode(errors="replace").strip()
        with self._state:
            self.gone = ServerGone(cause or f"ctx serve ended with status {status}")
            waiting, self._waiting = self._waiting, {}
        for future in waiting.values():
            with suppress(InvalidStateError):
                future.set_exception(self.gone)

    def _receive(self, response: dict[str, Any]) -> None:
        with self._state:
            future = self._waiting.pop(response.get("id") or 0, None)
        if future is None:
            return
        # It may have been cancelled.
        with suppress(InvalidStateError):
            if error := response.get("error"):
                kind = error.get("data", {}).get("kind", "host")
                future.set_exception(RequestError(error["message"], kind))
            else:
                future.set_result(response.get("result"))


def encode(message: Mapping[str, object]) -> bytes:
    text = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, allow_nan=False)
    # Output that was decoded with surrogateescape is not valid in JSON for ctx.
    line = text.encode(errors="replace")
    if len(line) > MAX_MESSAGE_BYTES:
        raise RequestError("the request is over 16 MiB; give long output as a file")
    return line + b"\n"
