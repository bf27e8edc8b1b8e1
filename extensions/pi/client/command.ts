#!/usr/bin/env node
/** The `ctx` that npm puts on `PATH`. It only starts the real one. */

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { bundledBinary, PLATFORM_PACKAGE } from "./binary.ts";

function fail(cause: string): never {
  process.stderr.write(`ctx: ${cause}\n`);
  process.exit(2);
}

const binary =
  bundledBinary() ??
  fail(`${PLATFORM_PACKAGE} is missing; install ctx-engine with its optional dependencies`);
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`cannot start ${binary}: ${error.message}`));
child.on("exit", (code, signal) => {
  process.exit(signal ? 128 + constants.signals[signal] : code);
});
