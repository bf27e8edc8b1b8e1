from ._protocol import ErrorKind


class RequestError(Exception):
    """The engine refused one request, and goes on. The message names the cause and the remedy."""

    def __init__(self, message: str, kind: ErrorKind = "host") -> None:
        super().__init__(message)
        #: Who can mend it. Show a "request" error to the model that made the call.
        self.kind = kind


class ServerGone(Exception):
    """The process is missing or has ended."""
