"""What the user sees in the agents' terminal interfaces."""

import os
import pty
import re
import select
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

from workspace import TIMEOUT_SECONDS, Workspace, call

ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
EXPAND = "\x0f"


class Screen:
    def __init__(self, terminal: int) -> None:
        self.terminal, self.drawn = terminal, b""

    def type(self, keys: str) -> None:
        os.write(self.terminal, keys.encode())

    def wait_for(self, text: str) -> str:
        """Gives all that has been drawn so far, with its colours."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while text not in ESCAPES.sub("", drawn := self.drawn.decode(errors="replace")):
            assert time.monotonic() < deadline, drawn[-3000:]
            if select.select([self.terminal], [], [], 1)[0]:
                self.drawn += os.read(self.terminal, 1 << 16)
        return drawn


@contextmanager
def screen_of(space: Workspace, prompt: str) -> Iterator[Screen]:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (100, 100))
    env = {**space.env, "TERM": "xterm-256color", "LANG": "C.UTF-8"}
    with subprocess.Popen(
        [*space.command, prompt],
        cwd=space.project,
        env=env,
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
    ) as agent:
        os.close(theirs)
        try:
            yield Screen(ours)
        finally:
            agent.kill()
            os.close(ours)


def test_a_call_is_a_summary_that_expands_to_highlighted_source(space: Workspace) -> None:
    space.provide_ctx()
    space.script(call("code_read", targets=["total"]))
    with screen_of(space, "Go") as screen:
        screen.wait_for("code_read total")
        assert "subtotal" not in screen.wait_for("lines · shop/cart.py")
        screen.type(EXPAND)
        drawn = screen.wait_for('10         raise ValueError(f"a discount')
    assert re.search(r"\x1b\[[0-9;]+mraise\x1b", drawn)
