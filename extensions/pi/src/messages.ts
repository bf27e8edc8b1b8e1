/** The agent's messages in the engine's terms, and the engine's pointers in the agent's. */

import type { ContextEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Call, Message } from "../client/index.ts";
import { type Content, textContent, textOf } from "./host.ts";
import { deliveredFile } from "./instructions.ts";
import { fileCalls } from "./ledger.ts";
import { isIntact, shownBy } from "./results.ts";

export type AgentMessage = ContextEvent["messages"][number];
type ResultMessage = Extract<AgentMessage, { role: "toolResult" }>;
type Input = Record<string, unknown>;

/** The type of the message, and of the session's entry, that holds restored source. */
export const RESTORED = "ctx-restored";

/** A shorter argument, such as a path, says what the call was and costs little. */
const MAX_KEPT_ARGUMENT = 120;
const POINTER = /^\[pruned[:;].* recall --run \d+.*\]$/;

export function neutral(ctx: ExtensionContext, messages: AgentMessage[]): Message[] {
  const inputs = new Map<string, Input>();
  return messages.map((message, index): Message => {
    if (message.role === "assistant") {
      const calls = message.content.filter((block) => block.type === "toolCall");
      for (const call of calls) inputs.set(call.id, call.arguments);
      const said = message.content.filter((block) => block.type === "text");
      const texts = [textOf(said), ...calls.flatMap((call) => strings(call.arguments))];
      return { role: "assistant", text: texts.join("\n") };
    }
    if (message.role === "user") {
      return { role: "user", text: textOf(message.content), aside: isAtWork(messages[index - 1]) };
    }
    if (message.role !== "toolResult") return added(message, messages[index - 1]);
    const shown = shownBy(message.details);
    return {
      role: "result",
      text: textOf(message.content.filter((block) => !deliveredFile(block))),
      call: shown?.call ?? ownCall(ctx, message, inputs.get(message.toolCallId) ?? {}),
      id: shown && isIntact(shown, message.content) ? shown.id : undefined,
    };
  });
}

/** Whether the model was still working, or had been stopped, when the user spoke after this. */
function isAtWork(before: AgentMessage | undefined): boolean {
  if (before?.role === "assistant") return ["aborted", "error"].includes(before.stopReason);
  return before?.role === "toolResult";
}

/** A message from the agent or an extension. Source from the engine ages as a read does. */
function added(message: AgentMessage, before: AgentMessage | undefined): Message {
  const content = "content" in message ? (message.content as Content) : [];
  const text = "summary" in message ? message.summary : textOf(content);
  if (message.role !== "custom") return { role: "user", text, aside: true };
  if (message.customType === RESTORED) {
    return { role: "result", text, call: { tool: "reads", paths: [] } };
  }
  const brief = shownBy(message.details);
  const id = brief && isIntact(brief, content) ? brief.id : undefined;
  // A result before its prompt would count as part of the work before.
  if (!brief || before?.role === "assistant") return { role: "user", text, id, aside: true };
  return { role: "result", text, id, call: brief.call };
}

function ownCall(ctx: ExtensionContext, result: ResultMessage, input: Input): Call {
  const { toolName: name, isError } = result;
  if (name === "bash") return { tool: "command", command: String(input.command), failed: isError };
  return (isError ? undefined : fileCalls(ctx, name, input)[0]) ?? { tool: "other", name };
}

/** Instructions and images stay, since neither can be recalled. So does all that the model said. */
export function pruned(message: AgentMessage, pointer: string | undefined): AgentMessage {
  if (pointer === undefined) return message;
  if (message.role === "custom") return { ...message, content: textContent(pointer) };
  if (message.role === "assistant") {
    const content = message.content.map((block) =>
      block.type === "toolCall"
        ? { ...block, arguments: emptied(block.arguments, pointer) }
        : block,
    );
    return { ...message, content };
  }
  if (message.role !== "toolResult") return message;
  const kept = message.content.filter((block) => block.type !== "text" || deliveredFile(block));
  return { ...message, content: [...textContent(pointer), ...kept] };
}

/** The same arguments, still true to their schema, with a pointer for each long text. */
function emptied<T>(value: T, pointer: string): T {
  return JSON.parse(JSON.stringify(value), (key, it) => {
    const isBody = typeof it === "string" && it.length > MAX_KEPT_ARGUMENT && key !== "path";
    return isBody ? pointer : it;
  });
}

/** Whether a model has copied a pointer into a new call, which would write it to a file. */
export function isPointer(input: unknown): boolean {
  return strings(input).some((text) => POINTER.test(text));
}

function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value ? Object.values(value).flatMap(strings) : [];
}
