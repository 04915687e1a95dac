// What a view shows while the worker keeps it waiting.

const SHOW_AFTER_MS = 200;
/** A run this long may be on its way to taking the tab down, which a reload must not repeat. */
const OVERDUE_MS = 2000;
const OVERDUE_KEY = "planscope:overdue";

/** Storage may be blocked, and the page then does without the note. */
function noteOverdue(isOverdue: boolean): boolean {
  try {
    const was = sessionStorage.getItem(OVERDUE_KEY) !== null;
    if (isOverdue) sessionStorage.setItem(OVERDUE_KEY, "");
    else if (was) sessionStorage.removeItem(OVERDUE_KEY);
    return was;
  } catch {
    return false;
  }
}

/** The time that a request has taken, and a button that stops it. */
export class Working {
  private readonly box = Object.assign(document.createElement("div"), { className: "working" });
  private readonly time = document.createElement("span");
  private since = 0;
  /** The tab was reloaded, or died, in the middle of long work. */
  wasCutShort: boolean;

  /** An embed has no storage of its own. */
  constructor(
    private readonly parent: Element,
    private readonly hasStorage: boolean,
    stop: () => void,
  ) {
    const button = Object.assign(document.createElement("button"), { className: "link", onclick: stop });
    button.append("Stop");
    this.box.append(this.time, button);
    this.wasCutShort = hasStorage && noteOverdue(false);
  }

  /** Once it shows, it stays until `hide`, so that the button does not slip away between two requests. */
  update(busyMs: number): void {
    if (this.hasStorage) noteOverdue(busyMs >= OVERDUE_MS);
    if (!this.box.isConnected) {
      if (busyMs < SHOW_AFTER_MS) return;
      this.since = performance.now() - busyMs;
      this.parent.append(this.box);
    }
    this.time.textContent = `Working for ${((performance.now() - this.since) / 1000).toFixed(1)} s`;
  }

  hide(): void {
    if (this.hasStorage) noteOverdue(false);
    this.box.remove();
  }
}
