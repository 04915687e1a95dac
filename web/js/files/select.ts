// Decides, from names and sizes alone, which of the user's files are read.

const MB = 1024 * 1024;
const MAX_ENTRIES = 20_000;
const MAX_TOTAL_BYTES = 64 * MB;
/** For templates, archives and whatever else a file function might read. */
const MAX_OTHER_FILE_BYTES = 4 * MB;
const MAX_ZIP_BYTES = 256 * MB;

export interface Listed {
  path: string;
  size: number;
}

const NEVER_READ = [
  /(^|\/)(\.git|\.terragrunt-cache|terraform\.d|__MACOSX|\.DS_Store)(\/|$)/,
  // Beside modules, this folder holds provider binaries and the backend's credentials.
  /(^|\/)\.terraform\/(?!modules(\/|$))./,
  /(^|\/)\.terraform\/modules\/.*(\/\.github(\/|$)|\.(md|png|jpe?g|gif|svg)$)/,
  /(^|\/)terraform-provider-[^/]+_v\d[^/]*$/,
  /\.tfstate(\.\d+)?\.backup$/,
];

export function isNeverRead(path: string): boolean {
  return NEVER_READ.some((pattern) => pattern.test(path));
}

export function checkCount(count: number): void {
  if (count > MAX_ENTRIES) {
    throw new Error(`That holds more than ${MAX_ENTRIES.toLocaleString("en")} files, which is the limit.`);
  }
}

export function checkZip({ path, size }: Listed): void {
  if (size > MAX_ZIP_BYTES)
    throw new Error(`${path} is over the limit of ${MAX_ZIP_BYTES / MB} MB for a zip.`);
}

/** Takes all of Terraform's own files, then the others from the smallest up while there is room. */
export function select<T extends Listed>(listed: T[]): { taken: T[]; tooLarge: string[] } {
  const readable = listed.filter(({ path }) => !isNeverRead(path));
  checkCount(readable.length);
  // A lone file may be a provider's schema, which is large.
  const essential = ({ path }: T): boolean =>
    readable.length === 1 || /\.(tf|tfvars|tfstate|hcl)(\.json)?$|\/modules\.json$/.test(path);

  const taken = readable.filter(essential);
  let total = taken.reduce((sum, { size }) => sum + size, 0);
  if (total > MAX_TOTAL_BYTES) throw new Error(`That is over the limit of ${MAX_TOTAL_BYTES / MB} MB.`);

  const tooLarge: string[] = [];
  for (const file of readable.filter((file) => !essential(file)).sort((a, b) => a.size - b.size)) {
    total += file.size;
    if (file.size > MAX_OTHER_FILE_BYTES || total > MAX_TOTAL_BYTES) tooLarge.push(file.path);
    else taken.push(file);
  }
  return { taken, tooLarge };
}
