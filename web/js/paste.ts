// Pasted output stays a JavaScript string: 50 MB in a text area, or copied into WebAssembly, would freeze the page.

/** More than this is not put into a text area or the editor. */
const MAX_EDITABLE_LENGTH = 100_000;
const MAX_FILE_BYTES = 128 * 1024 * 1024;
/** How much of each end of a text is searched for signs. */
const SAMPLE_LENGTH = 100_000;

const PLAN_JSON = /"(format_version|resource_changes|after_unknown|after_sensitive|sensitive_values)\\?"\s*:/;
const OUTPUT = [
  PLAN_JSON,
  /Provider produced (inconsistent|invalid)|diffs didn't match|cty\.\w+Val\(|\{"@level":/,
  /will perform the following actions|execution plan has been generated|Plan:\S* \S*\d+ to (add|import)/,
  /^\s*(~|-\/\+|\+\/-) (resource "|\w+_\w+\.\S+$)/m,
];

function shows(text: string, signs: RegExp[]): boolean {
  const ends = [text.slice(0, SAMPLE_LENGTH), text.slice(-SAMPLE_LENGTH)];
  return signs.some((sign) => ends.some((end) => sign.test(end)));
}

/** Plan JSON may hold sensitive values, which must not reach the screen or a draft. */
function mustStayUnseen(text: string): boolean {
  return text.length > MAX_EDITABLE_LENGTH || shows(text, [PLAN_JSON]);
}

function pasted(event: ClipboardEvent): string {
  return event.clipboardData?.getData("text/plain") ?? "";
}

/** What the paste box holds after this paste, if the browser must not do it. A read-only box shows only part of `whole`. */
export function interceptPaste(event: ClipboardEvent, whole: string): string | undefined {
  const { readOnly, value, selectionStart, selectionEnd } = event.target as HTMLTextAreaElement;
  const text = pasted(event);
  if (!readOnly && !mustStayUnseen(text)) return undefined;
  event.preventDefault();
  if (!readOnly) return `${value.slice(0, selectionStart)}${text}${value.slice(selectionEnd)}`;
  return value && selectionEnd - selectionStart === value.length ? text : `${whole}\n${text}`;
}

/** Output that is being pasted into the editor or onto the page itself. What must stay unseen is kept out. */
export function strayOutput(event: ClipboardEvent): string | undefined {
  const target = event.target as Element;
  if (target.closest("input, textarea, dialog")) return undefined;
  const text = pasted(event);
  if (!shows(text, OUTPUT)) return undefined;
  if (!target.closest(".editor") || mustStayUnseen(text)) {
    event.preventDefault();
    event.stopPropagation();
  }
  return text;
}

/** The text of a lone file, if it is for the paste box. Must be called during the event. */
export function readOutput(
  source: DataTransfer | HTMLInputElement,
  isWanted: boolean,
): Promise<string> | undefined {
  const [file, other] = source.files ?? [];
  const isOutput = /\.(log|out)$|plan(?![a-z])[^/]*(?<!\.tf|\.tfvars|\.planscope)\.(json|txt)$/i.test(
    file?.name ?? "",
  );
  const isConfiguration = /^[^.]*$|\.(zip|tf|tfvars|tfstate|pack|planscope\.json)$/i.test(file?.name ?? "");
  const isDropped = source instanceof DataTransfer;
  if (!file || other || (isDropped && !isOutput && (!isWanted || isConfiguration))) return undefined;
  if (!isDropped) source.value = "";
  return new Promise((resolve, reject) => {
    if (file.size > MAX_FILE_BYTES)
      throw new Error(`${file.name} is over the limit of ${MAX_FILE_BYTES >> 20} MB.`);
    // Unlike `file.text()`, this follows a byte order mark, as PowerShell writes one.
    const reader = new FileReader();
    reader.onload = (): void => {
      resolve(reader.result as string);
    };
    reader.onerror = (): void => {
      reject(new Error(`${file.name} cannot be read.`));
    };
    reader.readAsText(file);
  });
}
