// What scripts/site/assemble.ts supplies to the bundles.

declare const ASSET_URLS: Record<string, string>;
declare const EXAMPLES: unknown;
declare const WORKER_SOURCE: string;

declare module "planscope-web" {
  export default function init(options: { module_or_path: BufferSource }): Promise<unknown>;
}

declare module "planscope-wasm" {
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export class Engine {
    handle(envelope: unknown): unknown;
  }
}
