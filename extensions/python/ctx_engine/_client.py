"""The engine of one repository: started when first needed, and again if it dies."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Self, Unpack, cast

from ._binary import find_binary
from ._protocol import Answer, Caller, Message, Question, Reduction, ToolReply, Toolset, Turn
from ._server import Server


class Client:
    """Any number of threads may share one.

    `root` is a folder of the repository, and `session` that of every request that names no other.
    A process that has died is started again, `restarts` times at most. A request that it died
    under fails with `ServerGone`, and is never sent again.
    """

    def __init__(
        self,
        root: str | os.PathLike[str] = ".",
        *,
        session: str | None = None,
        binary: str | None = None,
        restarts: int = 2,
    ) -> None:
        self._root, self._binary = os.path.abspath(root), binary or find_binary()
        # A pointer to an earlier result is right only if the host reports each turn.
        self._defaults = {"session": session, "resend": True}
        self._restarts, self._starts = restarts, 0
        self._server: Server | None = None
        self._lock = threading.Lock()

    def ask(self, query: str, **options: Unpack[Question]) -> Answer:
        """Answers any question about the code."""
        return cast(Answer, self.request("ask", query=query, text=True, **options))

    def brief(self, task: str, **options: Unpack[Question]) -> Answer:
        """The source that a task needs."""
        return cast(Answer, self.request("brief", task=task, text=True, **options))

    def read(self, *targets: str, **options: Unpack[Question]) -> Answer:
        """Files, ranges or symbols, in full."""
        return cast(Answer, self.request("read", targets=targets, text=True, **options))

    def tools(self, *names: str) -> Toolset:
        """The tools to declare to a model: all of them, or those named, such as "lean"."""
        return cast(Toolset, self.request("tools", names=names))

    def call_tool(self, name: str, arguments: object, **caller: Unpack[Caller]) -> ToolReply:
        """Answers a model's call. The arguments are a dictionary or its JSON text."""
        return cast(ToolReply, self.request("tool", name=name, arguments=arguments, **caller))

    def reduce(
        self, command: str, exit_code: int, output: str | Path, **caller: Unpack[Caller]
    ) -> Reduction:
        """Stores what a command printed, given as text or as a file, and gives the facts in it."""
        source = (
            {"file": str(output.absolute())} if isinstance(output, Path) else {"output": output}
        )
        reduced = self.request("reduce", command=command, exit_code=exit_code, **source, **caller)
        return cast(Reduction, reduced)

    def turn(
        self, messages: Sequence[Message], *, compacted: bool = False, **caller: Unpack[Caller]
    ) -> Turn:
        """Tells the session what is about to be sent, and gives what to prune or restore."""
        turn = self.request("session/turn", messages=messages, compacted=compacted, **caller)
        return cast(Turn, turn)

    def request(self, method: str, /, **params: object) -> Any:
        """Calls any method, and waits. An interrupt stops the engine's work too."""
        future = self.submit(method, **params)
        try:
            return future.result()
        finally:
            future.cancel()

    def submit(self, method: str, /, **params: object) -> Future[Any]:
        """Calls any method without waiting. To cancel the future stops the engine's work."""
        with self._lock:
            if self._server is None or (self._server.gone and self._starts <= self._restarts):
                if self._server:
                    self._server.close()
                self._starts += 1
                self._server = Server(self._binary, self._root)
            server = self._server
        return server.submit(method, {**self._defaults, **params})

    def close(self) -> None:
        """Ends the process. A later request starts a new one."""
        with self._lock:
            server, self._server, self._starts = self._server, None, 0
        if server:
            server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
