import { Connection, type Reply } from "./connection.ts";
import { messageOf } from "./errors.ts";

/** A run that nobody waits for any more may go on this long, since a new worker starts cold. */
const STALE_RUN_GRACE_MS = 1000;

interface Job {
  request: unknown;
  /** The run request that a question is about. */
  about?: unknown;
  resolve: (reply?: Reply) => void;
}

/** Queues requests for the worker, drops runs that a newer one replaces, and restarts the worker. */
export class Engine {
  private connection?: Connection;
  private queue: Job[] = [];
  private current?: Job;
  private newestRun?: Job;
  /** The run whose result the worker holds. */
  private held?: unknown;
  private unpaintedSince?: number;

  /** Resolves with nothing if a newer run is asked for first. */
  run(request: unknown, editedAt: number): Promise<Reply | undefined> {
    const stale = this.newestRun;
    if (stale) {
      stale.resolve();
      this.queue = this.queue.filter((job) => job !== stale);
      this.stopWhenOverdue(stale);
    }
    return new Promise((resolve) => {
      this.unpaintedSince = editedAt;
      this.newestRun = { request, about: request, resolve };
      this.enqueue(this.newestRun);
    });
  }

  /** If the worker has moved on from the run that a question is about, that run is made again first. */
  ask(request: unknown, about?: unknown): Promise<Reply | undefined> {
    return new Promise((resolve) => {
      this.enqueue({ request, about, resolve });
    });
  }

  private enqueue(job: Job): void {
    this.queue.push(job);
    if (!this.current) void this.drain();
  }

  private async drain(): Promise<void> {
    while ((this.current = this.queue.shift())) {
      this.current.resolve(await this.perform(this.current));
    }
    this.measureAfterPaint();
  }

  private async perform({ request, about }: Job): Promise<Reply> {
    try {
      this.connection ??= await Connection.open();
      if (about && about !== request && about !== this.held) await this.connection.request(about);
      const reply = await this.connection.request(request);
      this.held = about ?? this.held;
      return reply;
    } catch (error) {
      this.connection?.close();
      this.connection = this.held = undefined;
      return { failed: messageOf(error) };
    }
  }

  private stopWhenOverdue(job: Job): void {
    if (this.current !== job) return;
    const busyFor = performance.now() - (this.connection?.busySince ?? performance.now());
    if (busyFor >= STALE_RUN_GRACE_MS) {
      this.connection?.close();
      return;
    }
    setTimeout(() => {
      this.stopWhenOverdue(job);
    }, STALE_RUN_GRACE_MS - busyFor);
  }

  /** The measure ends once the report, and every detail that drawing it asked for, is on screen. */
  private measureAfterPaint(): void {
    const start = this.unpaintedSince;
    if (start === undefined) return;
    requestAnimationFrame(() => {
      if (this.current) return;
      setTimeout(() => {
        if (this.unpaintedSince !== start) return;
        this.unpaintedSince = undefined;
        performance.measure("planscope:run", { start });
      });
    });
  }
}
