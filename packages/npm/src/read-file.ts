import { readFile } from "node:fs/promises";

export function read(url: URL): Promise<Uint8Array> {
  return readFile(url);
}
