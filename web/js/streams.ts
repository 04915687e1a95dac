// Stands for Node's `stream/web`, which the xz reader imports.

export const { ReadableStream } = globalThis;
