/** The user's commands. Their names begin with `ctx-`, since Oh My Pi has its own `/handoff`. */

import type {
  ExtensionAPI,
  ExtensionCommandContext,
  ExtensionContext,
} from "@earendil-works/pi-coding-agent";
import type { Engine } from "./engine.ts";
import { isOhMyPi, tell } from "./host.ts";
import { openReport } from "./report.ts";

type Send = (message: Parameters<ExtensionAPI["sendMessage"]>[0]) => unknown;

export function registerCommands(pi: ExtensionAPI, engine: Engine): void {
  pi.registerCommand("ctx-stats", {
    description: "Show what this session has searched, read and run; add `report` for its charts",
    async handler(choice, ctx) {
      if (choice.trim() === "report") return openReport(pi, ctx);
      const { text } = await engine.call(ctx, "session/stats", {});
      tell(ctx, `${text}For charts: /ctx-stats report`, "info");
    },
  });
  pi.registerCommand("ctx-handoff", {
    description: "Go on in a fresh session that starts from a handoff; add what remains to do",
    handler: (remaining, ctx) => handOff(pi, engine, ctx, remaining.trim()),
  });
}

async function handOff(
  pi: ExtensionAPI,
  engine: Engine,
  ctx: ExtensionCommandContext,
  remaining: string,
): Promise<void> {
  await ctx.waitForIdle();
  // This fails if the engine is gone, while the user is still in the old session.
  await engine.call(ctx, "session/stats", {});
  if (remaining) await engine.call(ctx, "session/note", { section: "remaining", text: remaining });
  const from = ctx.sessionManager.getSessionId();

  const brief = async (fresh: ExtensionContext, send: Send): Promise<void> => {
    const { text } = await engine.call(fresh, "session/take_over", { from });
    await send({ customType: "ctx-handoff", content: text, display: true });
    tell(fresh, "This session starts from the handoff. Say what to do next.", "info");
  };
  if (isOhMyPi(pi)) {
    const { cancelled } = await ctx.newSession();
    if (!cancelled) await brief(ctx, (message) => pi.sendMessage(message));
    return;
  }
  // Pi has by then shut this instance down, so nothing else would stop its server.
  await ctx.newSession({
    withSession: (fresh) =>
      brief(fresh, (it) => fresh.sendMessage(it)).finally(() => engine.stop()),
  });
}
