// The first message is the engine's compiled WebAssembly. Each later one is a request, or the rest of the engine.

import init, { Engine } from "planscope-wasm";

let started: Promise<{ exports: WebAssembly.Exports; engine: Engine }> | undefined;

/** Puts its constants into the first part's memory, as crates/split describes, and its functions into that table. */
function addRest(rest: WebAssembly.Module, primary: WebAssembly.Exports): void {
  for (const section of WebAssembly.Module.customSections(rest, "constants")) {
    const address = new DataView(section).getUint32(0, true);
    const memory = new Uint8Array((primary.memory as WebAssembly.Memory).buffer, address);
    new Uint8Array(section, 4).forEach((byte, at) => {
      if (byte) memory[at] = byte;
    });
  }
  new WebAssembly.Instance(rest, { primary });
}

onmessage = ({ data }: MessageEvent<unknown>): void => {
  if (!(data instanceof WebAssembly.Module)) {
    // A trap leaves the engine's memory in doubt. As an uncaught error, it makes the page start a new worker.
    started?.then(({ engine }) => postMessage(engine.handle(data))).catch(reportError);
  } else if (started) {
    started.then(({ exports }) => addRest(data, exports)).catch(reportError);
  } else {
    started = init({ module_or_path: data }).then((exports) => ({ exports, engine: new Engine() }));
  }
};
