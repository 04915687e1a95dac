// Completion and hover. The shapes are those of crates/scenario/src/report/editor.rs.

import {
  autocompletion,
  closeCompletion,
  selectedCompletion,
  type CompletionContext,
  type CompletionResult,
  snippet,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, tooltips } from "@codemirror/view";

interface Completions {
  from: number;
  items: { label: string; detail: string; snippet?: string }[];
}

interface Hover {
  from: number;
  to: number;
  title: string;
  description?: string;
  facts: { label: string; text: string; invented: boolean }[];
}

/** Resolves with the engine's response about an offset in the text. */
export type Assistant = (
  wantsHover: boolean,
  text: string,
  offset: number,
) => Promise<{ completions?: Completions; hover?: Hover } | undefined>;

/** After a word that is already whole, Enter starts a new line, and does not accept that same word. */
function closeIfTypedOut(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const label = selectedCompletion(view.state)?.label;
  if (label && view.state.sliceDoc(Math.max(head - label.length, 0), head) === label) closeCompletion(view);
  return false;
}

export function assistance(assistant: Assistant): Extension {
  return [
    Prec.highest(keymap.of([{ key: "Enter", run: closeIfTypedOut }])),
    autocompletion({
      override: [(context) => complete(assistant, context)],
      activateOnTypingDelay: 30,
      icons: false,
    }),
    hoverTooltip(
      async (view, offset) => {
        const hover = (await assistant(true, view.state.doc.toString(), offset))?.hover;
        return hover
          ? { pos: hover.from, end: hover.to, above: true, create: () => ({ dom: draw(hover) }) }
          : null;
      },
      { hideOnChange: true },
    ),
    tooltips({ position: "fixed" }),
  ];
}

async function complete(assistant: Assistant, context: CompletionContext): Promise<CompletionResult | null> {
  // After a space or a brace, an uninvited list would take the Enter meant for a new line.
  if (!context.explicit && !context.matchBefore(/[A-Za-z_][\w-]*\.?|[\])]\.|[ [(]"/)) return null;
  const completions = (await assistant(false, context.state.doc.toString(), context.pos))?.completions;
  if (!completions) return null;
  return {
    from: completions.from,
    validFor: /^[\w-]*$/,
    options: completions.items.map(({ label, detail, snippet: template }, rank) => ({
      label,
      detail,
      sortText: String(rank).padStart(5, "0"),
      apply: template === undefined ? label : snippet(template),
    })),
  };
}

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function draw({ title, description, facts }: Hover): HTMLElement {
  const rows = facts.flatMap(({ label, text, invented }) => [
    element("dt", "", label),
    element("dd", "", text, invented ? element("span", "tag", "invented") : ""),
  ]);
  return element(
    "div",
    "hover",
    element("code", "hover-title", title),
    description ? element("p", "", description) : "",
    element("dl", "", ...rows),
  );
}
