import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { test } from "@playwright/test";

/** Writes files under a new folder, and gives its path. */
export function folder(name: string, files: Record<string, string | Uint8Array>): string {
  const top = test.info().outputPath(name);
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(top, file)), { recursive: true });
    writeFileSync(path.join(top, file), content);
  }
  return top;
}

export const file = (name: string, content: string | Uint8Array) =>
  path.join(folder("loose", { [name]: content }), name);
