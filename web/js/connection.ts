import { loadAsset } from "./assets.ts";

/** A `Response` of crates/scenario. Only what the transport acts on is typed here. */
export type Reply = string | { "need-packs"?: { file: string }[]; failed?: string };

const TIME_LIMIT_SECONDS = 30;

let compiled: WebAssembly.Module | undefined;
const packs = new Map<string, Uint8Array>();
const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** One worker, answering one request at a time. After any rejection it must be closed. */
export class Connection {
  private readonly worker = new Worker(workerUrl);
  private abort?: (reason: Error) => void;
  private sent = 0;
  /** When the worker began what it is doing now; none while it is idle or a pack is downloading. */
  busySince?: number;

  static async open(): Promise<Connection> {
    compiled ??= await WebAssembly.compile(await loadAsset("engine.wasm"));
    const connection = new Connection();
    connection.worker.postMessage(compiled);
    return connection;
  }

  /** Answers a request, first giving the worker any packs that it asks for. */
  async request(body: unknown): Promise<Reply> {
    const reply = await this.exchange(body);
    const needed = typeof reply === "object" ? reply["need-packs"] : undefined;
    if (!needed) return reply;
    for (const bytes of await Promise.all(needed.map(({ file }) => loadPack(file)))) {
      const added = await this.exchange({ "add-pack": bytes });
      if (typeof added === "object") {
        packs.clear();
        return added;
      }
    }
    return this.request(body);
  }

  close(): void {
    this.worker.terminate();
    this.abort?.(new Error("The run was stopped."));
  }

  private exchange(body: unknown): Promise<Reply> {
    let timer: number;
    this.busySince = performance.now();
    return new Promise<Reply>((resolve, reject) => {
      this.abort = reject;
      timer = window.setTimeout(() => {
        reject(new Error(`The run was stopped after ${TIME_LIMIT_SECONDS} seconds, which is the limit.`));
      }, TIME_LIMIT_SECONDS * 1000);
      this.worker.onmessage = ({ data }: MessageEvent<{ body: Reply }>): void => {
        resolve(data.body);
      };
      this.worker.onerror = (event): void => {
        event.preventDefault();
        reject(new Error(`The engine crashed, which is a bug in Planscope (${event.message}).`));
      };
      this.worker.postMessage({ id: ++this.sent, body });
    }).finally(() => {
      clearTimeout(timer);
      this.busySince = undefined;
    });
  }
}

async function loadPack(file: string): Promise<Uint8Array> {
  const bytes = packs.get(file) ?? new Uint8Array(await loadAsset(`packs/${file}`));
  packs.set(file, bytes);
  return bytes;
}
