import type { Reply } from "./connection.ts";
import { preloadSoon } from "./parts.ts";
import { type Job, Queue } from "./queue.ts";
import { Working } from "./working.ts";

const TICK_MS = 100;

/** One view's use of a worker. A newer run replaces the one before it, and none of another view's. */
export class Engine {
  private readonly queue: Queue;
  private newestRun?: Job;
  /** The last run that gave a report. */
  private reported?: unknown;
  private unpaintedSince?: number;
  private readonly unanswered = new Set<Job>();
  private working?: Working;
  private ticker?: number;

  constructor(sharedWith?: Engine) {
    this.queue = sharedWith?.queue ?? new Queue();
  }

  /** From now on, a request that takes long shows there and can be stopped. */
  showWork(parent: Element, hasStorage: boolean): void {
    this.working = new Working(parent, hasStorage, () => {
      for (const job of this.unanswered) this.queue.drop(job, { failed: "You stopped it." });
    });
  }

  /** Resolves with nothing if a newer run is asked for first. */
  run(request: unknown, editedAt: number): Promise<Reply | undefined> {
    if (this.working?.wasCutShort) {
      this.working.wasCutShort = false;
      return Promise.resolve({
        failed: "It was still going when the page closed, so it was not started again.",
      });
    }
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
      this.newestRun = this.add({ request, about: () => request, resolve: finish });
    });
  }

  /** If the worker has moved on from the run that a question is about, that run is made again first. */
  async ask(request: unknown, about?: unknown): Promise<Reply | undefined> {
    const reply = await new Promise<Reply | undefined>((resolve) => {
      this.add({ request, about: () => about ?? this.reported, resolve });
    });
    this.measureAfterPaint();
    return reply;
  }

  private add({ resolve, ...question }: Job): Job {
    const job = {
      ...question,
      resolve: (reply?: Reply): void => {
        this.unanswered.delete(job);
        if (this.unanswered.size === 0) {
          clearInterval(this.ticker);
          this.ticker = undefined;
          this.working?.hide();
        }
        resolve(reply);
      },
    };
    this.unanswered.add(job);
    this.ticker ??= window.setInterval(() => this.working?.update(this.queue.busyMs), TICK_MS);
    this.queue.add(job);
    return job;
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
