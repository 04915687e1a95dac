import init, { startPage } from "planscope-web";
import { fromBase64, loadAsset, readAssetsWith } from "./assets.ts";
import { isSplit, loadFirst, loadRest } from "./engine/parts.ts";
import { messageOf } from "./errors.ts";
import { fetchAndKeep } from "./offline.ts";

function fromPage(url: string): Promise<Response> {
  return fromBase64(document.querySelector(`script[data-asset="${CSS.escape(url)}"]`)?.textContent ?? "");
}

readAssetsWith(document.querySelector("script[data-asset]") ? fromPage : fetchAndKeep);

// A link needs the whole engine. A failure here shows in the first run.
void Promise.allSettled([loadFirst(), isSplit && location.hash && loadRest()]);
loadAsset("page.wasm")
  .then((bytes) => init({ module_or_path: bytes }))
  .then(startPage)
  .catch((error: unknown) => {
    document.querySelector(".booting")?.replaceChildren(`Planscope could not start. ${messageOf(error)}`);
  });
