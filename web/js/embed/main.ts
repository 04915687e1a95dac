// planscope-embed.js: a classic script, since `file://` loads no modules.

import { fromBase64, readAssetsWith } from "../assets.ts";
import { PlanscopeEmbed } from "./element.ts";

const ownAddress = (document.currentScript as HTMLScriptElement).src;

/** Each asset is a script that leaves its bytes on its own element. */
async function fromScript(url: string): Promise<Response> {
  const script = document.createElement("script");
  script.src = new URL(`${url}.js`, ownAddress).href;
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = reject;
    document.head.append(script);
  }).finally(() => script.remove());
  return fromBase64(script.dataset.bytes ?? "");
}

// A page that is put together from chapters may name the script more than once.
if (!customElements.get("planscope-embed")) {
  readAssetsWith(fromScript);
  customElements.define("planscope-embed", PlanscopeEmbed);
}
