/** Shows the engine each request's messages, and applies what it prunes and restores. */

import type { ContextEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Engine } from "./engine.ts";
import { type Content, latestEntry, textContent, textOf } from "./host.ts";
import { deliveredFile } from "./instructions.ts";
import { fileCalls } from "./ledger.ts";
import type { Budget, Call, Message } from "./protocol.ts";
import { isIntact, shownBy } from "./results.ts";

type AgentMessage = ContextEvent["messages"][number];
type ResultMessage = Extract<AgentMessage, { role: "toolResult" }>;

const SESSION_ENTRY = "ctx-session";
const RESTORED_ENTRY = "ctx-restored";

export interface History {
  /** Whether the engine has seen the latest request. If not, it must withhold nothing. */
  isKnown: boolean;
}

/** The working set as it was restored after one compaction. It is kept so that it never changes. */
interface Restored {
  compaction: number;
  index: number;
  text: string | null;
}

export function followHistory(pi: ExtensionAPI, engine: Engine): History {
  const history = { isKnown: false };
  pi.on("context", async ({ messages }, ctx) => {
    history.isKnown = false;
    await begin(pi, engine, ctx, messages);
    const compaction = messages.findLast(({ role }) => role === "compactionSummary")?.timestamp;
    let restored = latestEntry<Restored>(ctx, RESTORED_ENTRY);
    const compacted = compaction !== undefined && compaction !== restored?.compaction;
    const turn = await engine.attempt(ctx, "session/turn", {
      messages: neutral(ctx, messages),
      compacted,
    });
    ctx.ui.setStatus("ctx", turn && status(turn.used, turn.limit));
    if (!turn) return undefined;
    history.isKnown = true;
    if (compacted) {
      restored = { compaction, index: messages.length, text: turn.restored };
      pi.appendEntry(RESTORED_ENTRY, restored);
    }
    const pointers = new Map(turn.replacements.map(({ index, text }) => [index, text]));
    const pruned = messages.map((message, index) => prune(message, pointers.get(index)));
    return { messages: restored?.compaction === compaction ? insert(pruned, restored) : pruned };
  });
  return history;
}

/** A new session takes its goal from the first prompt, and a fork takes its parent's ledger. */
async function begin(
  pi: ExtensionAPI,
  engine: Engine,
  ctx: ExtensionContext,
  messages: AgentMessage[],
): Promise<void> {
  const [from, own] = [latestEntry<string>(ctx, SESSION_ENTRY), ctx.sessionManager.getSessionId()];
  if (from === own) return;
  pi.appendEntry(SESSION_ENTRY, own);
  if (from !== undefined) {
    await engine.attempt(ctx, "session/fork", { from });
    return;
  }
  const prompt = messages.find((message) => message.role === "user");
  await engine.attempt(ctx, "session/begin", { text: textOf(prompt?.content ?? "") });
}

function neutral(ctx: ExtensionContext, messages: AgentMessage[]): Message[] {
  const inputs = new Map<string, Record<string, unknown>>();
  return messages.map((message): Message => {
    if (message.role === "assistant") {
      for (const block of message.content) {
        if (block.type === "toolCall") inputs.set(block.id, block.arguments);
      }
      return { role: "assistant", text: JSON.stringify(message.content) };
    }
    if (message.role !== "toolResult") {
      const content = "content" in message ? (message.content as Content) : [];
      const brief = shownBy("details" in message ? message.details : undefined);
      const id = brief && isIntact(brief, content) ? brief.id : undefined;
      return { role: "user", text: textOf(content), id };
    }
    const shown = shownBy(message.details);
    return {
      role: "result",
      text: textOf(message.content.filter((block) => !deliveredFile(block))),
      call: shown?.call ?? ownCall(ctx, message, inputs.get(message.toolCallId) ?? {}),
      id: shown && isIntact(shown, message.content) ? shown.id : undefined,
    };
  });
}

function ownCall(
  ctx: ExtensionContext,
  result: ResultMessage,
  input: Record<string, unknown>,
): Call {
  const { toolName: name, isError } = result;
  if (name === "bash") return { tool: "command", command: String(input.command), failed: isError };
  return (isError ? undefined : fileCalls(ctx, name, input)[0]) ?? { tool: "other", name };
}

/** Instructions and images stay, since neither can be recalled. */
function prune(message: AgentMessage, pointer: string | undefined): AgentMessage {
  if (pointer === undefined || message.role !== "toolResult") return message;
  const kept = message.content.filter((block) => block.type !== "text" || deliveredFile(block));
  return { ...message, content: [...textContent(pointer), ...kept] };
}

function insert(messages: AgentMessage[], restored: Restored | undefined): AgentMessage[] {
  if (!restored?.text) return messages;
  let { index } = restored;
  // Nothing may come between a call and its result.
  while (messages[index]?.role === "toolResult") index += 1;
  const content = textContent(`Restored after compaction, as of now:\n${restored.text}`);
  return messages.toSpliced(index, 0, { role: "user", content, timestamp: restored.compaction });
}

function status(used: Budget, limit: Budget): string {
  const thousands = (tokens: number): string => `${Math.round(tokens / 100) / 10}k`;
  return [
    `ctx ${used.searches}/${limit.searches} searches`,
    `${used.reads}/${limit.reads} reads`,
    `${thousands(used.source_tokens)}/${thousands(limit.source_tokens)} tokens`,
  ].join(" · ");
}
