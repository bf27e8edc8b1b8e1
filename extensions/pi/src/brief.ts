/** Sends the source that a task needs with its prompt, which saves the model a turn. */

import { randomUUID } from "node:crypto";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { anchors } from "./anchors.ts";
import type { Engine } from "./engine.ts";
import { isOhMyPi, isSwitchedOff, tell, textContent } from "./host.ts";
import { describe } from "./results.ts";

/** The user is waiting. An engine that misses this has still warmed its cache for the model. */
const TIMEOUT_SECONDS = 5;

export function sendBriefs(pi: ExtensionAPI, engine: Engine): void {
  let isOn = !isSwitchedOff(process.env.CTX_BRIEF);

  pi.registerCommand("ctx-brief", {
    description: "Turn the brief that is sent with a task on or off",
    async handler(choice, ctx) {
      isOn = choice.trim() === "" ? !isOn : !isSwitchedOff(choice.trim());
      tell(ctx, `Tasks are sent ${isOn ? "with" : "without"} a brief.`, "info");
    },
  });

  pi.on("before_agent_start", async (event, ctx) => {
    if (!isOn || !("prompt" in event)) return undefined;
    const id = randomUUID();
    const brief = await engine.attempt(ctx, "brief_for_prompt", {
      prompt: event.prompt,
      id,
      timeout: TIMEOUT_SECONDS,
      // What the model still has is known only once a request has been made.
      resend: true,
      line_numbers: isOhMyPi(pi),
    });
    if (!brief) return undefined;
    const tags = isOhMyPi(pi) ? await anchors(brief, ctx.cwd) : "";
    const text = `The brief for this task:\n${brief.text}${tags}`;
    tell(ctx, `ctx sent a brief of ${brief.sources.join(", ")}. To stop: /ctx-brief off`, "info");
    const details = describe(id, brief, text);
    return {
      message: { customType: "ctx-brief", content: textContent(text), display: false, details },
    };
  });
}
