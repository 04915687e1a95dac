// Everything that the Yew app imports; web/src/host.rs declares the other side.

export { Editor } from "./editor/editor.ts";
export { Engine } from "./engine/engine.ts";
export { readDropped, readPicked } from "./files/read.ts";
export { interceptPaste, readOutput, strayOutput } from "./paste.ts";
export { copyText, saveText, saveZip } from "./files/save.ts";
export { layOut } from "./graph/layout.ts";

export function examples(): unknown {
  return EXAMPLES;
}
