export async function read(url: URL): Promise<Uint8Array> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Could not download ${url.href}: status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}
