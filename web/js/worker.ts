// The first message is the engine's compiled WebAssembly; each later one is a request.

import init, { Engine } from "planscope-wasm";

let engine: Promise<Engine> | undefined;

onmessage = ({ data }: MessageEvent<unknown>): void => {
  if (data instanceof WebAssembly.Module) {
    engine = init({ module_or_path: data }).then(() => new Engine());
    return;
  }
  // A trap leaves the engine's memory in doubt. As an uncaught error, it makes the page start a new worker.
  engine
    ?.then((started) => {
      postMessage(started.handle(data));
    })
    .catch(reportError);
};
