import { zipSync } from "fflate";

function save(name: string, content: BlobPart): void {
  const link = document.createElement("a");
  link.download = name;
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.click();
  URL.revokeObjectURL(link.href);
}

export function saveText(name: string, text: string): void {
  save(name, text);
}

export function saveZip(name: string, files: Map<string, Uint8Array>): void {
  save(name, zipSync(Object.fromEntries(files)));
}

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}
