// What scripts/site/package.ts supplies.

declare module "#read" {
  export function read(url: URL): Promise<Uint8Array>;
}

declare module "#files" {
  /** The engine and the packs by name. Each is a `new URL`, which bundlers follow. */
  export const files: Record<string, URL>;
}
