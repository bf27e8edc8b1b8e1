/** Finds the `ctx` that npm installed with this package. */

import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The optional dependency that holds the binary for this machine. */
export const PLATFORM_PACKAGE = `ctx-engine-${process.platform}-${process.arch}`;

/** Undefined in a clone, and where optional dependencies were left out. */
export function bundledBinary(): string | undefined {
  const name = process.platform === "win32" ? "ctx.exe" : "ctx";
  // Not `require.resolve`, with which Bun may download a package that is missing.
  let folder = fileURLToPath(import.meta.url);
  while (folder !== dirname(folder)) {
    folder = dirname(folder);
    const binary = join(folder, "node_modules", PLATFORM_PACKAGE, "bin", name);
    if (existsSync(binary)) return binary;
  }
  return undefined;
}

/** The bundled binary, or else the one on `PATH`. */
export function findBinary(): string {
  return bundledBinary() ?? "ctx";
}
