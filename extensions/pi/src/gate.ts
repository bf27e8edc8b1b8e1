/** The plan gate: edits wait for an approved plan, and going beyond it asks again. */

import type {
  ExtensionAPI,
  ExtensionContext,
  ToolCallEvent,
  ToolDefinition,
} from "@earendil-works/pi-coding-agent";
import type { Unapproved } from "../client/index.ts";
import { actionsOf, editedFiles } from "./calls.ts";
import type { Engine } from "./engine.ts";
import { absolute, inert, latestEntry, textContent } from "./host.ts";
import { DECLARED } from "./tools.ts";

/** The type of the session entries that hold the approved files. */
const ENTRY = "ctx-plan";
const NOBODY =
  "The plan gate needs the user's approval, and there is nobody to ask. Stop and say so.";

interface Plan {
  plan: string;
  files: string[];
}

const PLAN_SCHEMA: object = {
  type: "object",
  properties: { plan: { type: "string" }, files: { type: "array", items: { type: "string" } } },
  required: ["plan", "files"],
};

export function guardEdits(pi: ExtensionAPI, engine: Engine): void {
  pi.registerTool({
    ...DECLARED,
    name: "propose_plan",
    label: "propose_plan",
    description:
      "Required before any edit: ask the user to approve a plan and its files or folders.",
    parameters: PLAN_SCHEMA as ToolDefinition["parameters"],
    executionMode: "sequential",
    async execute(_call, input, _signal, _onUpdate, ctx) {
      const { plan, files } = input as Plan;
      if (!ctx.hasUI) throw new Error(NOBODY);
      if (!(await confirm(ctx, "Approve this plan?", [plan, "", "Files:", ...files]))) {
        throw new Error("The user rejected the plan. Ask what should change.");
      }
      pi.appendEntry(ENTRY, files);
      return { content: textContent("Approved. This replaces any earlier plan."), details: {} };
    },
  });

  pi.on("tool_call", async (event, ctx) => {
    const approved = latestEntry<string[]>(ctx, ENTRY);
    const { files, actions } = await unapproved(engine, event, ctx, approved ?? []);
    if (files.length === 0 && actions.length === 0) return undefined;
    if (!ctx.hasUI) return { block: true, reason: NOBODY };
    if (approved === undefined && files.length > 0) {
      return { block: true, reason: "No plan is approved. Call propose_plan, then try again." };
    }
    const what = [...files.map((file) => `a change to ${file}`), ...actions].join(", ");
    const command = event.toolName === "bash" ? [String(event.input.command)] : [];
    if (!(await confirm(ctx, "Go beyond the plan?", [`Allow ${what}?`, ...command]))) {
      return { block: true, reason: `The user refused ${what}. Do not do it another way.` };
    }
    if (files.length > 0) pi.appendEntry(ENTRY, [...(approved ?? []), ...files]);
    return undefined;
  });
}

async function unapproved(
  engine: Engine,
  event: ToolCallEvent,
  ctx: ExtensionContext,
  approved: string[],
): Promise<Unapproved> {
  const input: Record<string, unknown> = event.input;
  const paths = editedFiles(event.toolName, input).map((path) => absolute(ctx, path));
  const command = event.toolName === "bash" ? String(input.command) : "";
  const actions = actionsOf(event.toolName, input);
  if (paths.length === 0 && command === "") return { files: [], actions };
  const folder = absolute(ctx, typeof input.cwd === "string" ? input.cwd : ".");
  const verdict = await engine.attempt(ctx, "extension/gate", { approved, folder, paths, command });
  if (verdict) return { files: verdict.files, actions: [...verdict.actions, ...actions] };
  // Without the engine nothing can be told apart, so everything is asked.
  return { files: [], actions: [`${event.toolName} ${paths.join(" ")}`.trim()] };
}

function confirm(ctx: ExtensionContext, title: string, lines: string[]): Promise<boolean> {
  return ctx.ui.confirm(title, inert(lines.join("\n")));
}
