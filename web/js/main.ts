import init from "planscope-web";
import { loadAsset } from "./assets.ts";
import { messageOf } from "./errors.ts";

loadAsset("page.wasm")
  .then((bytes) => init({ module_or_path: bytes }))
  .catch((error: unknown) => {
    document.querySelector(".booting")?.replaceChildren(`Planscope could not start. ${messageOf(error)}`);
  });
