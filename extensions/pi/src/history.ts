/** Shows the engine each request's messages, and applies what it prunes and restores. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Budget, Entry } from "../client/index.ts";
import { caching, withIdleTimes } from "./caching.ts";
import type { Engine } from "./engine.ts";
import { entriesOf, isSwitchedOff, latestEntry, tell, textContent, textOf } from "./host.ts";
import { type AgentMessage, isPointer, neutral, pruned, RESTORED } from "./messages.ts";

export const UNAVAILABLE = "ctx unavailable";
const SESSION_ENTRY = "ctx-session";
const ADVISED_ENTRY = "ctx-handoff-advised";

export interface History {
  /** Whether the engine has seen the latest request. If not, it must withhold nothing. */
  isKnown: boolean;
}

/** Source that the engine restored. It is kept, with its place, so that no later request differs. */
interface Restored {
  /** The time of the compaction that it follows, if any. The next one ends it. */
  compaction?: number | undefined;
  index: number;
  text: string | null;
  entry?: Entry | null;
}

export function followHistory(pi: ExtensionAPI, engine: Engine): History {
  const history = { isKnown: false };
  pi.on("session_start", (_event, ctx) => ctx.ui.setStatus("ctx", "ctx ready"));
  pi.on("context", async (event, ctx) => {
    history.isKnown = false;
    await begin(pi, engine, ctx, event.messages);
    const summary = event.messages.findLast(({ role }) => role === "compactionSummary");
    const compaction = summary?.timestamp;
    const earlier = entriesOf<Restored>(ctx, RESTORED).filter((it) => it.compaction === compaction);
    const compacted = compaction !== undefined && earlier.length === 0;
    const messages = earlier.reduce(insert, event.messages);
    const turn = await engine.attempt(ctx, "session/turn", {
      messages: withIdleTimes(ctx, messages, neutral(ctx, messages)),
      compacted,
      prune_calls: !isSwitchedOff(process.env.CTX_PRUNE_CALLS),
      ...caching(ctx),
    });
    ctx.ui.setStatus("ctx", turn ? status(turn.used, turn.limit) : UNAVAILABLE);
    if (!turn) return { messages };
    history.isKnown = true;
    if (turn.handoff_saves) adviseHandoff(pi, ctx, turn.handoff_saves);
    const pointers = new Map(turn.replacements.map(({ index, text }) => [index, text]));
    const sent = messages.map((message, index) => pruned(message, pointers.get(index)));
    const restored = { compaction, index: messages.length, text: turn.restored, entry: turn.entry };
    if (compacted || restored.text) pi.appendEntry(RESTORED, restored);
    return { messages: insert(sent, restored) };
  });
  pi.on("tool_call", ({ input }) => {
    const reason = "That is the mark left by a pruned call. Write the argument out in full.";
    return isPointer(input) ? { block: true, reason } : undefined;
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

function insert(messages: AgentMessage[], restored: Restored): AgentMessage[] {
  if (!restored.text) return messages;
  let { index } = restored;
  // Nothing may come between a call and its result.
  while (messages[index]?.role === "toolResult") index += 1;
  return messages.toSpliced(index, 0, {
    role: "custom",
    customType: RESTORED,
    content: textContent(`Restored from earlier work, as of now:\n${restored.text}`),
    display: false,
    timestamp: messages[index - 1]?.timestamp ?? 0,
  });
}

function adviseHandoff(pi: ExtensionAPI, ctx: ExtensionContext, tokens: number): void {
  const session = ctx.sessionManager.getSessionId();
  if (latestEntry<string>(ctx, ADVISED_ENTRY) === session) return;
  pi.appendEntry(ADVISED_ENTRY, session);
  const saving = `about ${Math.round(tokens / 1000)}k tokens in each request`;
  tell(ctx, `A fresh session would save ${saving}. To go on in one: /ctx-handoff`, "info");
}

function status(used: Budget, limit: Budget): string {
  const thousands = (tokens: number): string => `${Math.round(tokens / 100) / 10}k`;
  return [
    `ctx ${used.searches}/${limit.searches} searches`,
    `${used.reads}/${limit.reads} reads`,
    `${thousands(used.source_tokens)}/${thousands(limit.source_tokens)} tokens`,
  ].join(" · ");
}
