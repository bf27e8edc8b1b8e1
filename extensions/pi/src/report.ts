/** The page that shows how a session's context grew, and what filled it. */

import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { findBinary } from "../client/index.ts";
import { tell } from "./host.ts";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

export async function openReport(pi: ExtensionAPI, ctx: ExtensionContext): Promise<void> {
  const transcript = ctx.sessionManager.getSessionFile();
  if (!transcript) return tell(ctx, "This session is not saved, so it has no report.", "warning");
  const page = join(await mkdtemp(join(tmpdir(), "ctx-report-")), "report.html");
  const command = ["session", "stats", `--transcript=${transcript}`, `--html=${page}`];
  const { code, stderr } = await pi.exec(findBinary(), command);
  if (code !== 0) return tell(ctx, stderr.trim(), "warning");
  tell(ctx, `The report is in ${page}`, "info");
  // Not awaited, since an opener may last as long as the browser. Without one, the path will do.
  pi.exec(OPENERS[process.platform] ?? "xdg-open", [page]).catch(() => {});
}
