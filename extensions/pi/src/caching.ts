/** What the agent knows of its provider's prompt cache, by which the engine decides when to prune. */

import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Caching, Message } from "../client/index.ts";
import type { AgentMessage } from "./messages.ts";

/** What the model's catalog leaves unsaid is left to the engine's defaults. */
export function caching({ model }: ExtensionContext): Caching {
  const { input = 0, cacheRead = 0, cacheWrite = 0 } = model?.cost ?? {};
  const uncached = Math.max(input, cacheWrite);
  // A model with no price for cached tokens has no cache.
  const cached = Math.min(cacheRead || uncached, uncached);
  const isLong = process.env.PI_CACHE_RETENTION === "long";
  return {
    prices: uncached > 0 ? { cached, uncached } : undefined,
    cache_seconds: isLong ? (model?.promptCache?.long ?? 3600) : model?.promptCache?.short,
  };
}

/** Gives each message the time since the request before it, or since Pi last warmed the cache. */
export function withIdleTimes(
  ctx: ExtensionContext,
  originals: AgentMessage[],
  messages: Message[],
): Message[] {
  const warmings = ctx.sessionManager
    .getBranch()
    .filter((entry) => entry.type === "usage" && entry.kind === "cache_warm")
    .map((entry) => Date.parse(entry.timestamp));
  let requested: number | undefined;
  return messages.map((message, index) => {
    const time = originals[index]?.timestamp ?? 0;
    if (message.role === "assistant") requested = time;
    if (requested === undefined) return message;
    const used = Math.max(requested, warmings.findLast((it) => it <= time) ?? 0);
    return { ...message, idle_seconds: Math.max(0, time - used) / 1000 || 0 };
  });
}
