// The first message is the engine's compiled WebAssembly. Each later one is a request, or the rest of the engine.

import init, { Engine } from "planscope-wasm";

let started: Promise<{ exports: WebAssembly.Exports; engine: Engine }> | undefined;

onmessage = ({ data }: MessageEvent<unknown>): void => {
  if (!(data instanceof WebAssembly.Module)) {
    // A trap leaves the engine's memory in doubt. As an uncaught error, it makes the page start a new worker.
    started?.then(({ engine }) => postMessage(engine.handle(data))).catch(reportError);
  } else if (started) {
    // It puts its functions into the first part's table.
    started.then(({ exports }) => new WebAssembly.Instance(data, { primary: exports })).catch(reportError);
  } else {
    started = init({ module_or_path: data }).then((exports) => ({ exports, engine: new Engine() }));
  }
};
