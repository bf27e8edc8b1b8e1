"""The parameters and results of `ctx serve`. Results may have more keys than are named here."""

from typing import Any, Literal, NotRequired, TypedDict

ErrorKind = Literal["request", "host", "store", "io", "cancelled"]


class Caller(TypedDict, total=False):
    """Whom a result is for."""

    session: str
    #: The host's name for the result, by which a turn says that the model still has it.
    id: str
    #: Withhold nothing, even if the model should still have it.
    resend: bool
    line_numbers: bool


class Question(Caller, total=False):
    """The options of every question."""

    all: bool
    sections: list[str]
    terms: list[str]
    focus: list[str]
    max_tokens: int
    remote: bool
    #: In seconds. Past it the answer is partial.
    timeout: float
    explain: bool


class Evidence(TypedDict):
    """One place in the code, and why it is in an answer."""

    section: str
    path: str
    repo: NotRequired[str]
    commit: NotRequired[str]
    line: NotRequired[int]
    start_line: NotRequired[int]
    end_line: NotRequired[int]
    confidence: NotRequired[Literal["resolved", "inferred", "name_only"]]
    symbol: NotRequired[str]
    text: NotRequired[str]
    remark: NotRequired[str]


class Answer(TypedDict):
    route: str
    status: Literal["complete", "partial", "not_found"]
    evidence: list[Evidence]
    omitted: int
    notes: list[str]
    #: The form to show a model.
    text: str
    #: Why the answer was not entered in the session.
    warning: NotRequired[str]


class ToolDefinition(TypedDict):
    name: str
    description: str
    parameters: dict[str, Any]
    read_only: bool


class Toolset(TypedDict):
    #: A paragraph for the system prompt.
    instructions: str
    tools: list[ToolDefinition]


class ToolReply(TypedDict):
    text: str
    root: str
    sources: list[str]
    #: What the call amounts to, for the result's message in a turn.
    call: dict[str, Any]
    warning: NotRequired[str]


class Reduction(TypedDict):
    text: str
    #: The number by which the whole output can be recalled.
    run: NotRequired[int]
    unchanged: bool
    omitted_lines: int
    raw_tokens: int
    tokens: int
    notes: list[str]


class Message(TypedDict):
    """A message that is about to be sent to the model. A result also needs its call."""

    role: Literal["user", "assistant", "result"]
    text: str
    call: NotRequired[dict[str, Any]]
    id: NotRequired[str]
    aside: NotRequired[bool]


class Replacement(TypedDict):
    index: int
    text: str


class Turn(TypedDict):
    replacements: list[Replacement]
    restored: str | None
    handoff_saves: int | None
