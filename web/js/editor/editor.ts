import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, foldGutter, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type StateEffect } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { hcl } from "codemirror-lang-hcl";
import { type Assistant, assistance } from "./assist.ts";
import { spotlight, spotlightField } from "./spotlight.ts";

/** The rest of a long message is in Terraform's output. */
const MAX_MESSAGE = 1000;

/** `Range` and `Diagnostic` of crates/scenario, with columns in UTF-16 units. */
interface Range {
  start: { line: number; column: number };
  end: { line: number; column: number };
}

interface Diagnostic {
  severity: "error" | "warning";
  summary: string;
  detail: string;
  range: Range;
}

interface OpenFile {
  key: string;
  state: EditorState;
  /** The text as the scenario has it, with its own line endings. */
  source: string;
  scroll?: StateEffect<unknown>;
}

/** One CodeMirror view that shows one file at a time, and keeps the undo history of each. */
export class Editor {
  private readonly view: EditorView;
  private readonly files = new Map<string, OpenFile>();
  private shown?: OpenFile;

  constructor(
    parent: Element,
    private readonly onEdit: (key: string, text: string) => void,
    private readonly onLine: (line: number) => void,
    private readonly assistant: Assistant,
  ) {
    this.view = new EditorView({ parent });
  }

  show(key: string, path: string, source: string): void {
    let file = this.files.get(key);
    if (file?.source !== source) {
      file = { key, source, state: EditorState.create({ doc: source, extensions: this.extensions(path) }) };
      this.files.set(key, file);
    }
    if (file === this.shown) return;
    if (this.shown) Object.assign(this.shown, { state: this.view.state, scroll: this.view.scrollSnapshot() });
    this.shown = file;
    this.view.setState(file.state);
    this.view.dispatch({ effects: file.scroll ?? EditorView.scrollIntoView(0, { y: "nearest" }) });
  }

  underline(diagnostics: Diagnostic[]): void {
    const marks = diagnostics.map(({ severity, summary, detail, range }) => {
      const { from, to } = this.offsets(range);
      // A whole block in squiggles is unreadable, so only a range's first line is marked.
      const lineEnd = this.view.state.doc.lineAt(from).to;
      return {
        from,
        to: Math.min(to, lineEnd),
        severity,
        message: `${summary}\n${detail}`.trim().slice(0, MAX_MESSAGE),
      };
    });
    // Every stage repeats a warning, and every instance of a block repeats an error.
    const distinct = new Map(marks.map((mark) => [`${mark.from} ${mark.message}`, mark]));
    this.view.dispatch(setDiagnostics(this.view.state, [...distinct.values()]));
  }

  reveal(range: Range): void {
    const { from, to } = this.offsets(range);
    this.view.dispatch({
      selection: { anchor: from },
      effects: [spotlight.of({ from, to }), EditorView.scrollIntoView(from, { y: "nearest", yMargin: 120 })],
    });
  }

  /** A range from an earlier run may reach past the text as it now is. */
  private offsets({ start, end }: Range): { from: number; to: number } {
    const { doc } = this.view.state;
    const offset = ({ line, column }: Range["start"]): number =>
      line > doc.lines ? doc.length : Math.min(doc.line(line).from + column - 1, doc.line(line).to);
    return { from: offset(start), to: offset(end) };
  }

  private extensions(path: string): Extension {
    return [
      /\.(tf|tfvars|hcl)$/.test(path) ? [hcl(), assistance(this.assistant)] : [],
      lineNumbers(),
      foldGutter({ openText: "", closedText: "" }),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      drawSelection(),
      history(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      syntaxHighlighting(classHighlighter),
      spotlightField,
      placeholder("Type or paste a configuration, or drop a folder here."),
      keymap.of([
        ...closeBracketsKeymap,
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
        ...lintKeymap,
        { key: "Tab", run: acceptCompletion },
        indentWithTab,
      ]),
      EditorView.contentAttributes.of({
        "aria-label": "Configuration",
        tabindex: "0",
        "aria-description": "Press Escape, then Tab, to leave the editor.",
      }),
      // The page opens dropped files; the editor would paste their text.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (docChanged && this.shown) {
          this.shown.source = state.doc.sliceString(
            0,
            undefined,
            this.shown.source.includes("\r\n") ? "\r\n" : "\n",
          );
          this.onEdit(this.shown.key, this.shown.source);
        }
        if (transactions.some((transaction) => transaction.isUserEvent("select"))) {
          this.onLine(state.doc.lineAt(state.selection.main.head).number);
        }
      }),
    ];
  }
}
