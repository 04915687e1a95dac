// The engine's code and packs, each loaded once for all workers. The first plan needs only a part of
// each, so a release build ships that part by itself.

import { hasAsset, loadAsset } from "../assets.ts";

const FIRST = "engine.wasm";
const REST = "engine-rest.wasm";
/** Leaves the network and the processor to the first plan's details. */
const PRELOAD_AFTER_MS = 1000;

/** Remembers what has loaded, and tries a failed load again when next asked. */
class Cache<T> {
  private readonly loads = new Map<string, Promise<T>>();
  readonly ready = new Map<string, T>();

  constructor(private readonly read: (bytes: ArrayBuffer) => T | Promise<T>) {}

  async load(name: string): Promise<T> {
    const load = this.loads.get(name) ?? loadAsset(name).then(this.read);
    this.loads.set(name, load);
    try {
      this.ready.set(name, await load);
    } catch {
      this.loads.delete(name);
    }
    return load;
  }
}

const modules = new Cache((bytes) => WebAssembly.compile(bytes));
const packs = new Cache((bytes) => new Uint8Array(bytes));

export const isSplit = hasAsset(REST);
export const loadFirst = (): Promise<WebAssembly.Module> => modules.load(FIRST);
export const loadRest = (): Promise<WebAssembly.Module> => modules.load(REST);
export const restIfReady = (): WebAssembly.Module | undefined => modules.ready.get(REST);

/** The types of the first example, if they may do; else the whole pack. */
export function loadPack(file: string, mayBePartial: boolean): Promise<Uint8Array> {
  const [partial, whole] = [`packs/first/${file}`, `packs/${file}`];
  if (!mayBePartial || !hasAsset(partial) || packs.ready.has(whole)) return packs.load(whole);
  return packs.load(partial);
}

/** Fetches what the first plan did without, so that typing seldom waits for it. */
export function preloadSoon(): void {
  setTimeout(() => {
    const wholePacks = [...packs.ready.keys()].map((name) => packs.load(name.replace("/first/", "/")));
    void Promise.allSettled([...wholePacks, isSplit && loadRest()]);
  }, PRELOAD_AFTER_MS);
}
