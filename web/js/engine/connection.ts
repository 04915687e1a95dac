import { isSplit, loadFirst, loadPack, restIfReady } from "./parts.ts";

/** A `Response` of crates/scenario. Only what the transport acts on is typed here. */
export type Reply = string | { "need-packs"?: { file: string }[]; failed?: string; report?: unknown };

const TIME_LIMIT_SECONDS = 30;

const workerUrl = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

/** The worker stopped without the rest of the engine, so it may only have reached code that it lacked. */
export class NeedsRest extends Error {}

/** One worker, answering one request at a time. After any rejection it must be closed. */
export class Connection {
  private readonly worker = new Worker(workerUrl);
  private readonly packsAsked = new Set<string>();
  private isWhole = !isSplit;
  private abort?: (reason: Error) => void;
  private sent = 0;
  /** When the worker began what it is doing now; none while it is idle or a pack is downloading. */
  busySince?: number;

  static async open(): Promise<Connection> {
    const first = await loadFirst();
    const connection = new Connection();
    connection.worker.postMessage(first);
    return connection;
  }

  /** Answers a request, first giving the worker any packs that it asks for. */
  async request(body: unknown): Promise<Reply> {
    const reply = await this.exchange(body);
    const needed = typeof reply === "object" ? reply["need-packs"] : undefined;
    if (!needed) return reply;
    const packs = await Promise.all(needed.map(({ file }) => loadPack(file, !this.packsAsked.has(file))));
    for (const { file } of needed) this.packsAsked.add(file);
    for (const bytes of packs) {
      const added = await this.exchange({ "add-pack": bytes });
      if (typeof added === "object") return added;
    }
    return this.request(body);
  }

  close(): void {
    this.worker.terminate();
    this.abort?.(new Error("The run was stopped."));
  }

  private exchange(body: unknown): Promise<Reply> {
    const rest = restIfReady();
    if (rest && !this.isWhole) {
      this.worker.postMessage(rest);
      this.isWhole = true;
    }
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
        const crash = `The engine crashed, which is a bug in Planscope (${event.message}).`;
        reject(this.isWhole ? new Error(crash) : new NeedsRest());
      };
      this.worker.postMessage({ id: ++this.sent, body });
    }).finally(() => {
      clearTimeout(timer);
      this.busySince = undefined;
    });
  }
}
