import { loadAsset } from "../assets.ts";

/** `Shapes` of web/src/ui/graph/layout.rs. */
export interface Shapes {
  sizes: [width: number, height: number][];
  edges: [from: number, to: number][];
}

/** `Layout` of the same file. */
export interface Layout {
  size: [width: number, height: number];
  corners: [left: number, top: number][];
  /** As the `d` of an SVG path. */
  paths: string[];
}

const TIME_LIMIT_SECONDS = 30;

let workerUrl: string | undefined;

/** Lays a graph out in a worker of its own. The library is downloaded at the first call. */
export async function layOut(shapes: Shapes, signal: AbortSignal): Promise<Layout> {
  workerUrl ??= URL.createObjectURL(new Blob([await loadAsset("layout.js")], { type: "text/javascript" }));
  signal.throwIfAborted();
  const worker = new Worker(workerUrl);
  return new Promise<Layout>((resolve, reject) => {
    const fail = (): void => {
      reject(new Error("This graph is too tangled to lay out. Find one declaration to see its part of it."));
    };
    AbortSignal.any([signal, AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000)]).addEventListener("abort", fail);
    worker.onerror = (event) => {
      event.preventDefault();
      fail();
    };
    worker.onmessage = ({ data }: MessageEvent<Layout>) => {
      resolve(data);
    };
    worker.postMessage(shapes);
  }).finally(() => {
    worker.terminate();
  });
}
