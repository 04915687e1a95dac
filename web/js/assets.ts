import { XzReadableStream } from "xz-decompress";

/** Gives an asset's compressed bytes, from its address relative to the site. */
type Source = (url: string) => Promise<Response>;

let source: Source = (url) => fetch(url);

export function readAssetsWith(other: Source): void {
  source = other;
}

/** For assets that are written into a page or a script, since `file://` can fetch nothing. */
export function fromBase64(text: string): Promise<Response> {
  return Promise.resolve(new Response(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))));
}

export function hasAsset(name: string): boolean {
  return name in ASSET_URLS;
}

/** What the first plan waits for is in xz, which is smaller. The rest is in gzip, which the browser undoes. */
export async function loadAsset(name: string): Promise<ArrayBuffer> {
  const url = ASSET_URLS[name] ?? name;
  try {
    // Whole first, since the xz reader takes one stream at a time and a slow one would hold up the others.
    const packed = new Response(await (await source(url)).arrayBuffer()).body ?? new ReadableStream();
    const bytes = url.endsWith(".xz")
      ? new XzReadableStream(packed)
      : packed.pipeThrough(new DecompressionStream("gzip"));
    return await new Response(bytes).arrayBuffer();
  } catch (cause) {
    throw new Error(`Could not load ${name}. Check your connection, or reload the page.`, { cause });
  }
}
