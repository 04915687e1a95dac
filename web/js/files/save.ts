import { strToU8, zipSync } from "fflate";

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

export function saveZip(name: string, files: Map<string, string>): void {
  save(name, zipSync(Object.fromEntries([...files].map(([path, text]) => [path, strToU8(text)]))));
}

export async function copyText(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}
