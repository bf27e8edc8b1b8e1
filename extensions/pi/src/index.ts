/** The context engine in Pi and Oh My Pi. The logic is in `ctx serve`; this only connects it. */

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { sendBriefs } from "./brief.ts";
import { registerCommands } from "./commands.ts";
import { Engine, loadToolset, putBinaryOnPath } from "./engine.ts";
import { guardEdits } from "./gate.ts";
import { followHistory, UNAVAILABLE } from "./history.ts";
import { isSwitchedOff, tell } from "./host.ts";
import { deliverInstructions } from "./instructions.ts";
import { reportOwnTools } from "./ledger.ts";
import { routeModels } from "./routing.ts";
import { reduceShellResults } from "./shell.ts";
import { registerTools } from "./tools.ts";

export default async function activate(pi: ExtensionAPI): Promise<void> {
  putBinaryOnPath();
  const engine = new Engine();
  pi.on("session_shutdown", () => engine.stop());

  const toolset = await loadToolset();
  if (toolset instanceof Error) {
    pi.on("session_start", (_event, ctx) => {
      engine.warnOnce(ctx, toolset);
      ctx.ui.setStatus("ctx", UNAVAILABLE);
    });
  } else {
    registerTools(pi, engine, toolset, followHistory(pi, engine));
    sendBriefs(pi, engine);
    registerCommands(pi, engine);
    reportOwnTools(pi, engine);
    reduceShellResults(pi, engine);
    deliverInstructions(pi, engine);
  }
  activateOptions(pi, engine);
}

function activateOptions(pi: ExtensionAPI, engine: Engine): void {
  const { CTX_PLAN_GATE, CTX_LIGHT_MODEL: light, CTX_DEMANDING_MODEL: demanding } = process.env;
  // A misspelt "on" should not leave the user unguarded.
  if (CTX_PLAN_GATE && !isSwitchedOff(CTX_PLAN_GATE)) guardEdits(pi, engine);
  if (light && demanding) {
    routeModels(pi, engine, { light, demanding });
  } else if (light || demanding) {
    const problem = "Model routing is off: set both CTX_LIGHT_MODEL and CTX_DEMANDING_MODEL";
    pi.on("session_start", (_event, ctx) => tell(ctx, problem, "warning"));
  }
}
