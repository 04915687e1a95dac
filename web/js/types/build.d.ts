// What scripts/site/assemble.ts supplies to the bundles.

declare const ASSET_URLS: Record<string, string>;
declare const EMBED_STYLES: string;
declare const EXAMPLES: unknown;
declare const WORKER_SOURCE: string;

declare module "planscope-web" {
  export default function init(options: { module_or_path: BufferSource }): Promise<unknown>;
  export function startPage(): Promise<void>;
  /** Takes an `Embed` of crates/scenario. */
  export function startEmbed(root: Element, embed: unknown): Promise<Embedded>;
  export class Embedded {
    destroy(): void;
  }
}

declare module "planscope-wasm" {
  type Source = WebAssembly.Module | BufferSource;
  export default function init(options: { module_or_path: Source }): Promise<WebAssembly.Exports>;
  export function cutPack(pack: Uint8Array, texts: string[]): Uint8Array;
  export class Engine {
    handle(envelope: unknown): unknown;
  }
}
