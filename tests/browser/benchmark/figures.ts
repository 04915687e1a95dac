// The browser's figures, for scripts/speed. No time is asserted, since times depend on the machine.

import { appendFileSync, readFileSync } from "node:fs";
import path from "node:path";

const WORK = "target/benchmark";

/** Where scripts/speed has put its inputs. */
export const inputFolder = (...names: string[]): string => path.resolve(WORK, "inputs", ...names);
export const input = (name: string): string => readFileSync(inputFolder(name, "main.tf"), "utf8");

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export function record(name: string, value: number, unit = "ms"): void {
  appendFileSync(path.join(WORK, "browser.jsonl"), `${JSON.stringify([name, value, unit])}\n`);
}

/** Includes the time that the test takes to act and to look. */
export async function time(name: string, work: () => Promise<unknown>): Promise<void> {
  const start = performance.now();
  await work();
  record(name, performance.now() - start);
}
