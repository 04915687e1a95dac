import { unzipSync } from "fflate";
import { checkCount, checkZip, isNeverRead, type Listed, select } from "./select.ts";

/** `Upload` in web/src/upload.rs. */
interface Upload {
  /** The name of the zip that the files came from. */
  archive?: string;
  files: { path: string; bytes: Uint8Array }[];
  too_large: string[];
}

interface Found extends Listed {
  file: File;
}

const found = (path: string, file: File): Found => ({ path, size: file.size, file });

export function readPicked(input: HTMLInputElement): Promise<Upload> {
  const files = [...(input.files ?? [])].map((file) => found(file.webkitRelativePath || file.name, file));
  // Lets the same folder be picked again.
  input.value = "";
  return read(files);
}

/** Must be called during the drop event, after which the browser empties the transfer. */
export async function readDropped(transfer: DataTransfer): Promise<Upload> {
  const items = [...transfer.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const files: Found[] = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, files);
    else if (file) files.push(found(file.name, file));
  }
  return read(files);
}

async function walk(entry: FileSystemEntry, files: Found[]): Promise<void> {
  const path = entry.fullPath.slice(1);
  if (isNeverRead(path)) return;
  if (entry.isFile) {
    files.push(found(path, await new Promise((ok, fail) => (entry as FileSystemFileEntry).file(ok, fail))));
    checkCount(files.length);
    return;
  }
  // A reader hands out a folder's entries in batches, ending with an empty one.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    if (batch.length === 0) return;
    await Promise.all(batch.map((child) => walk(child, files)));
  }
}

async function read(listed: Found[]): Promise<Upload> {
  const [only] = listed;
  if (only && listed.length === 1 && /\.zip$/i.test(only.path)) return readZip(only);
  const { taken, tooLarge } = select(listed);
  const files = taken.map(async ({ path, file }) => ({
    path,
    bytes: new Uint8Array(await file.arrayBuffer()),
  }));
  return { files: await Promise.all(files), too_large: tooLarge };
}

async function readZip(zip: Found): Promise<Upload> {
  checkZip(zip);
  const bytes = new Uint8Array(await zip.file.arrayBuffer());
  // Windows PowerShell writes backslashes into a zip.
  const pathOf = (name: string): string => name.replaceAll("\\", "/");
  const unzip = (filter: (entry: Listed) => boolean): Record<string, Uint8Array> => {
    try {
      return unzipSync(bytes, {
        filter: ({ name, originalSize }) => filter({ path: pathOf(name), size: originalSize }),
      });
    } catch {
      throw new Error(`${zip.path} is damaged, or is not a zip.`);
    }
  };

  const listed: Listed[] = [];
  unzip((entry) => {
    if (!entry.path.endsWith("/")) listed.push(entry);
    return false;
  });
  const { taken, tooLarge } = select(listed);
  const sizes = new Map(taken.map(({ path, size }) => [path, size]));
  const entries = Object.entries(unzip(({ path, size }) => sizes.get(path) === size));
  return {
    archive: zip.path,
    files: entries.map(([name, bytes]) => ({ path: pathOf(name), bytes })),
    too_large: tooLarge,
  };
}
