import type { Reply } from "./connection.ts";
import { preloadSoon } from "./parts.ts";
import { type Job, Queue } from "./queue.ts";

/** One view's use of a worker. A newer run replaces the one before it, and none of another view's. */
export class Engine {
  private readonly queue: Queue;
  private newestRun?: Job;
  /** The last run that gave a report. */
  private reported?: unknown;
  private unpaintedSince?: number;

  constructor(sharedWith?: Engine) {
    this.queue = sharedWith?.queue ?? new Queue();
  }

  /** Resolves with nothing if a newer run is asked for first. */
  run(request: unknown, editedAt: number): Promise<Reply | undefined> {
    if (this.newestRun) this.queue.drop(this.newestRun);
    this.unpaintedSince = editedAt;
    return new Promise((resolve) => {
      const finish = (reply?: Reply): void => {
        if (typeof reply === "object" && reply.report) {
          if (!this.reported) preloadSoon();
          this.reported = request;
        }
        resolve(reply);
        this.measureAfterPaint();
      };
      this.newestRun = { request, about: () => request, resolve: finish };
      this.queue.add(this.newestRun);
    });
  }

  /** If the worker has moved on from the run that a question is about, that run is made again first. */
  async ask(request: unknown, about?: unknown): Promise<Reply | undefined> {
    const reply = await new Promise<Reply | undefined>((resolve) => {
      this.queue.add({ request, about: () => about ?? this.reported, resolve });
    });
    this.measureAfterPaint();
    return reply;
  }

  /** The measure ends once the report, and every detail that drawing it asked for, is on screen. */
  private measureAfterPaint(): void {
    const start = this.unpaintedSince;
    if (start === undefined) return;
    requestAnimationFrame(() => {
      if (!this.queue.isIdle) {
        this.measureAfterPaint();
        return;
      }
      setTimeout(() => {
        if (this.unpaintedSince !== start) return;
        this.unpaintedSince = undefined;
        performance.measure("planscope:run", { start });
      });
    });
  }
}
