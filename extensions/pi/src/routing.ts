/** Picks one of two models for each request, and falls back to the other if it fails. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Engine } from "./engine.ts";
import { isOhMyPi, tell } from "./host.ts";

const NUDGE = "The previous model failed. Continue the task.";

interface OhMyPiEvents {
  on(event: "session_stop", handler: () => object | undefined): void;
}

/** Each is `provider/id`. */
export interface Models {
  light: string;
  demanding: string;
}

export function routeModels(pi: ExtensionAPI, engine: Engine, models: Models): void {
  /** The model that this request has not tried yet. */
  let spare: string | undefined;
  /** The spare has been selected, and no turn has started with it. */
  let awaitsRetry = false;

  pi.on("before_agent_start", async (event, ctx) => {
    if (!("prompt" in event) || awaitsRetry) return;
    const rating = await engine.attempt(ctx, "extension/rate", { request: event.prompt });
    const { light, demanding } = models;
    const [first, second] = rating?.demand === "light" ? [light, demanding] : [demanding, light];
    spare = second;
    if (await select(pi, ctx, first)) {
      ctx.ui.setStatus("ctx-model", `${first}: ${rating?.reasons.join("; ") ?? "not rated"}`);
    } else {
      await fallBack(ctx, `${first} is unknown or has no credentials`);
    }
  });

  pi.on("message_end", async ({ message }, ctx) => {
    if (message.role !== "assistant" || message.stopReason !== "error") return;
    awaitsRetry = await fallBack(ctx, `${message.model} failed`);
  });

  pi.on("turn_start", () => {
    awaitsRetry = false;
  });

  // The agent retries a passing fault by itself, now with the spare. Any other needs a nudge.
  if (isOhMyPi(pi)) {
    (pi as unknown as OhMyPiEvents).on("session_stop", () =>
      awaitsRetry ? { continue: true, additionalContext: NUDGE } : undefined,
    );
  } else {
    pi.on("agent_settled", ({ aborted }) => {
      awaitsRetry &&= !aborted;
      const message = { customType: "ctx-fallback", content: NUDGE, display: false };
      if (awaitsRetry) pi.sendMessage(message, { triggerTurn: true });
    });
  }

  async function fallBack(ctx: ExtensionContext, cause: string): Promise<boolean> {
    const name = spare;
    spare = undefined;
    if (name === undefined) return false;
    const isSelected = await select(pi, ctx, name);
    tell(ctx, `${cause}; ${isSelected ? "using" : "cannot use"} ${name}`, "warning");
    ctx.ui.setStatus("ctx-model", isSelected ? `${name}: fallback` : undefined);
    return isSelected;
  }
}

async function select(pi: ExtensionAPI, ctx: ExtensionContext, name: string): Promise<boolean> {
  const [provider = "", ...rest] = name.split("/");
  const id = rest.join("/");
  if (ctx.model?.provider === provider && ctx.model.id === id) return true;
  const model = ctx.modelRegistry.find(provider, id);
  return model !== undefined && (await pi.setModel(model));
}
