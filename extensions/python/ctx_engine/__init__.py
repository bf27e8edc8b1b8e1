"""A client for the ctx context engine. See docs/clients.md."""

from ._binary import find_binary
from ._client import Client
from ._errors import RequestError, ServerGone
from ._protocol import Answer, Evidence, Message, Reduction, ToolReply, Toolset, Turn

__all__ = [
    "Answer",
    "Client",
    "Evidence",
    "Message",
    "Reduction",
    "RequestError",
    "ServerGone",
    "ToolReply",
    "Toolset",
    "Turn",
    "find_binary",
]
