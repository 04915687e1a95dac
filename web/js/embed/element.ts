import init, { type Embedded, startEmbed } from "planscope-web";
import { loadAsset } from "../assets.ts";
import { messageOf } from "../errors.ts";
import { followTheme, unfollowTheme } from "./theme.ts";

let started: Promise<CSSStyleSheet> | undefined;

async function start(): Promise<CSSStyleSheet> {
  await init({ module_or_path: await loadAsset("page.wasm") });
  return new CSSStyleSheet().replace(EMBED_STYLES);
}

const inView = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      inView.unobserve(target);
      if (target instanceof PlanscopeEmbed) void target.show();
    }
  },
  { rootMargin: "200px" },
);

const attributesOf = (element: Element): Record<string, string> =>
  Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value]));

/** Shows its own content, the source, until it scrolls into view. */
export class PlanscopeEmbed extends HTMLElement {
  private readonly root = this.attachShadow({ mode: "open" });
  private app?: Embedded;

  connectedCallback(): void {
    if (this.app) return;
    const block = new CSSStyleSheet();
    block.replaceSync(":host(:not([hidden])) { display: block }");
    this.root.adoptedStyleSheets = [block];
    this.root.replaceChildren(document.createElement("slot"));
    // The parser may not have reached its content yet.
    if (document.readyState !== "loading") inView.observe(this);
    else document.addEventListener("DOMContentLoaded", () => inView.observe(this));
  }

  disconnectedCallback(): void {
    // One that is only being moved keeps its edits.
    queueMicrotask(() => {
      if (this.isConnected) return;
      inView.unobserve(this);
      unfollowTheme(this);
      this.app?.destroy();
      this.app = undefined;
    });
  }

  async show(): Promise<void> {
    const box = Object.assign(document.createElement("div"), { id: "app", className: "embedded" });
    try {
      const styles = await (started ??= start());
      if (!this.isConnected || this.app) return;
      const link =
        this.getAttribute("link") ?? this.querySelector(":scope > a, :scope > p > a")?.getAttribute("href");
      const sources = [...this.querySelectorAll("pre")].map((pre) => [
        attributesOf(pre),
        (pre.querySelector("code") ?? pre).textContent,
      ]);
      // The editor puts its styles into whichever root it finds itself in when it is made.
      this.root.append(box);
      this.app = await startEmbed(box, {
        attributes: { ...attributesOf(this), ...(link && { link }) },
        sources,
      });
      this.root.adoptedStyleSheets = [styles, ...this.root.adoptedStyleSheets];
      this.root.querySelector("slot")?.remove();
      followTheme(this, box);
      // The host cannot see that a key was typed into a field, and would take it for a shortcut.
      box.addEventListener("keydown", (event) => event.stopPropagation());
    } catch (error) {
      box.remove();
      const problem = Object.assign(document.createElement("p"), { role: "alert" });
      problem.append(`Planscope could not show this. ${messageOf(error)}`);
      this.root.append(problem);
    }
  }
}
