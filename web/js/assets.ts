/** The bytes of an asset, which is gzipped: inside the page in the offline file, or else beside it. */
export async function loadAsset(name: string): Promise<ArrayBuffer> {
  const embedded = document.querySelector(`script[data-asset="${CSS.escape(name)}"]`);
  try {
    const { body } = await fetch(
      embedded ? `data:;base64,${embedded.textContent}` : (ASSET_URLS[name] ?? name),
    );
    return await new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  } catch {
    throw new Error(`Could not download ${name}. Check your connection, or reload the page.`);
  }
}
