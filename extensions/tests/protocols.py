"""One step of the scripted model, as each provider's API would send it."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
# A content type and a body.
Reply = tuple[str, str]


@dataclass
class Turn:
    number: int
    step: Json
    request: Json
    tokens_sent: int

    @property
    def calls(self) -> dict[str, Json]:
        """The step's tool calls, by the id that each is given."""
        calls = [self.step] if "tool" in self.step else self.step.get("calls", [])
        return {f"call_{self.number}_{index}": call for index, call in enumerate(calls)}

    @property
    def tokens_made(self) -> int:
        return len(json.dumps(self.step)) // 4


def arguments(call: Json) -> str:
    return json.dumps(call.get("args", {}))


def named_events(events: list[Json]) -> Reply:
    lines = [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]
    return "text/event-stream", "".join(lines)


def chat_completion(turn: Turn) -> Reply:
    message: Json = {"role": "assistant", "content": turn.step.get("text")}
    for index, (name, call) in enumerate(turn.calls.items()):
        function = {"name": call["tool"], "arguments": arguments(call)}
        entry = {"index": index, "id": name, "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(entry)
    finish = "tool_calls" if turn.calls else "stop"
    sent, made = turn.tokens_sent, turn.tokens_made
    usage = {"prompt_tokens": sent, "completion_tokens": made, "total_tokens": sent + made}
    head = {"id": f"chatcmpl-{turn.number}", "created": 0, "model": turn.request.get("model")}

    if not turn.request.get("stream"):
        choices = [{"index": 0, "message": message, "finish_reason": finish}]
        whole = {**head, "object": "chat.completion", "choices": choices, "usage": usage}
        return "application/json", json.dumps(whole)
    chunks: list[Json] = [
        {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
        {"choices": [], "usage": usage},
    ]
    events = [json.dumps({**head, "object": "chat.completion.chunk", **c}) for c in chunks]
    return "text/event-stream", "".join(f"data: {e}\n\n" for e in [*events, "[DONE]"])


def response(turn: Turn) -> Reply:
    items: list[Json] = []
    if "text" in turn.step:
        content = [{"type": "output_text", "text": turn.step["text"]}]
        items.append({"type": "message", "role": "assistant", "content": content})
    for name, call in turn.calls.items():
        namespace, _, tool = call["tool"].rpartition(".")
        item = {"type": "function_call", "call_id": name, "name": tool}
        items.append({**item, "namespace": namespace or None, "arguments": arguments(call)})
    sent, made = turn.tokens_sent, turn.tokens_made
    usage = {"input_tokens": sent, "output_tokens": made, "total_tokens": sent + made}
    head = {"id": f"resp_{turn.number}"}
    return named_events(
        [
            {"type": "response.created", "response": head},
            *({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": {**head, "usage": usage}},
        ]
    )


def anthropic_message(turn: Turn) -> Reply:
    # Each block as it starts, and the one delta that fills it.
    blocks: list[tuple[Json, Json]] = []
    if "text" in turn.step:
        text = {"type": "text_delta", "text": turn.step["text"]}
        blocks.append(({"type": "text", "text": ""}, text))
    for name, call in turn.calls.items():
        start = {"type": "tool_use", "id": name, "name": call["tool"], "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": arguments(call)}))
    usage = {"input_tokens": turn.tokens_sent, "output_tokens": turn.tokens_made}
    head = {"id": f"msg_{turn.number}", "role": "assistant", "model": turn.request.get("model")}
    message = {**head, "type": "message", "content": [], "usage": usage}
    events: list[Json] = [{"type": "message_start", "message": message}]
    for index, (start, delta) in enumerate(blocks):
        events += [
            {"type": "content_block_start", "index": index, "content_block": start},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    stop = {"stop_reason": "tool_use" if turn.calls else "end_turn"}
    events += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    return named_events(events)


PROTOCOLS: dict[str, Callable[[Turn], Reply]] = {
    "/v1/chat/completions": chat_completion,
    "/v1/responses": response,
    "/v1/messages": anthropic_message,
}
