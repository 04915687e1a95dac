import { existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";

/** The content of an example's `example.json`. */
interface About {
  title: string;
  summary: string;
  group: string;
  /** A few sentences to show above the verdict. */
  story?: string;
  /** Whatever a variant does not give is as in the example. */
  variants?: Partial<About>[];
  /** For a variant: texts to find in the files, each with what takes its place. */
  replace?: Record<string, string>;
  /** Fields of the scenario, and of every revision, other than files. */
  scenario?: object;
  revision?: object;
  /** Fields of the second revision alone. */
  edit?: object;
  /** The status of each stage of the last step, and text that the page must show. */
  outcome: { stages: string[]; shows: string[] };
}

export interface Example extends Pick<About, "title" | "summary" | "group" | "outcome"> {
  id: string;
  scenario: object;
  story: string;
  variants: Example[];
}

function readFiles(folder: string): Record<string, string> {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = entries.map((entry) => path.join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.map((file) => [path.relative(folder, file).replaceAll(path.sep, "/"), readFileSync(file, "utf8")]),
  );
}

function replaced(text: string, replacements: Record<string, string>): string {
  return Object.entries(replacements).reduce((text, [old, fresh]) => text.replaceAll(old, () => fresh), text);
}

function assemble(id: string, about: About, folder: string): Example {
  const filesOf = (name: string): object => {
    const files = Object.entries(readFiles(path.join(folder, name)));
    return {
      files: Object.fromEntries(files.map(([file, text]) => [file, replaced(text, about.replace ?? {})])),
    };
  };
  const first = { ...filesOf("config"), ...about.revision };
  const edited = existsSync(path.join(folder, "edit")) ? filesOf("edit") : undefined;
  const revisions = (edited ?? about.edit) ? [first, { ...first, ...edited, ...about.edit }] : [first];
  const { title, summary, group, outcome, story = "" } = about;
  const variants = (about.variants ?? []).map((variant, index) =>
    assemble(`${id}-${index + 1}`, { ...about, variants: [], ...variant }, folder),
  );
  return { id, title, summary, group, outcome, story, variants, scenario: { ...about.scenario, revisions } };
}

function readExample(name: string): Example {
  const folder = path.join("examples", name);
  const about = JSON.parse(readFileSync(path.join(folder, "example.json"), "utf8")) as About;
  return assemble(name.replace(/^\d+-/, ""), about, folder);
}

/** In the order of their folders' numbers. The first is what a first visit opens on. */
export function readExamples(): Example[] {
  return readdirSync("examples").sort().map(readExample);
}
