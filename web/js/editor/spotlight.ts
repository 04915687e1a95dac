import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

export const spotlight = StateEffect.define<{ from: number; to: number }>();

const litLine = Decoration.line({ class: "cm-spotlight" });

/** Lights the lines that a result points at, until the user next types or moves the cursor. */
export const spotlightField = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(lit, { effects, docChanged, selection, newDoc }) {
    const range = effects.find((effect) => effect.is(spotlight))?.value;
    if (!range) return docChanged || selection ? Decoration.none : lit;
    const [first, last] = [newDoc.lineAt(range.from).number, newDoc.lineAt(range.to).number];
    return Decoration.set(
      Array.from({ length: last - first + 1 }, (_, i) => litLine.range(newDoc.line(first + i).from)),
    );
  },
  provide: (field) => EditorView.decorations.from(field),
});
