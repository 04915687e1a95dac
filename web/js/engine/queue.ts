import { messageOf } from "../errors.ts";
import { Connection, NeedsRest, type Reply } from "./connection.ts";
import { loadRest } from "./parts.ts";

/** A run that nobody waits for any more may go on this long, since a new worker starts cold. */
const STALE_RUN_GRACE_MS = 1000;

export interface Job {
  request: unknown;
  /** The run request that the worker must hold afterwards. For a run, that is itself. */
  about: () => unknown;
  resolve: (reply?: Reply) => void;
}

/** Feeds one worker, and replaces it when it fails. */
export class Queue {
  private connection?: Connection;
  private waiting: Job[] = [];
  private current?: Job;
  /** The run whose result the worker holds. */
  private held?: unknown;

  get isIdle(): boolean {
    return !this.current;
  }

  /** How long the worker has been at its present request. Downloads don't count. */
  get busyMs(): number {
    const since = this.connection?.busySince;
    return since === undefined ? 0 : performance.now() - since;
  }

  add(job: Job): void {
    this.waiting.push(job);
    if (!this.current) void this.drain();
  }

  drop(job: Job, reply?: Reply): void {
    job.resolve(reply);
    this.waiting = this.waiting.filter((other) => other !== job);
    this.stopWhenOverdue(job);
  }

  private async drain(): Promise<void> {
    while ((this.current = this.waiting.shift())) {
      this.current.resolve(await this.perform(this.current));
    }
  }

  private async perform(job: Job): Promise<Reply> {
    try {
      return await this.send(job).catch(async (error: unknown) => {
        if (!(error instanceof NeedsRest)) throw error;
        this.disconnect();
        await loadRest();
        return this.send(job);
      });
    } catch (error) {
      this.disconnect();
      return { failed: messageOf(error) };
    }
  }

  private async send(job: Job): Promise<Reply> {
    const about = job.about();
    this.connection ??= await Connection.open();
    if (about && about !== job.request && about !== this.held) await this.connection.request(about);
    const reply = await this.connection.request(job.request);
    this.held = about ?? this.held;
    return reply;
  }

  private disconnect(): void {
    this.connection?.close();
    this.connection = this.held = undefined;
  }

  private stopWhenOverdue(job: Job): void {
    if (this.current !== job) return;
    if (this.busyMs >= STALE_RUN_GRACE_MS) this.connection?.close();
    else setTimeout(() => this.stopWhenOverdue(job), STALE_RUN_GRACE_MS - this.busyMs);
  }
}
