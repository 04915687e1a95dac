import { existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";

/** The content of an example's `example.json`. */
interface About {
  title: string;
  summary: string;
  group: string;
  /** A few sentences to show above the verdict. */
  story?: string;
  /** By folder. Whatever a variant does not give, files included, is as in the example. */
  variants?: Record<string, Partial<About>>;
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

/** Each of `config` and `edit` comes from the first of the folders that has it. */
function assemble(id: string, about: About, folders: string[]): Example {
  const filesOf = (name: string): object | undefined => {
    const found = folders.map((folder) => path.join(folder, name)).find((folder) => existsSync(folder));
    return found === undefined ? undefined : { files: readFiles(found) };
  };
  const first = { ...filesOf("config"), ...about.revision };
  const edited = filesOf("edit");
  const revisions = (edited ?? about.edit) ? [first, { ...first, ...edited, ...about.edit }] : [first];
  const { title, summary, group, outcome, story = "" } = about;
  const variants = Object.entries(about.variants ?? {}).map(([name, variant]) =>
    assemble(`${id}/${name}`, { ...about, variants: {}, ...variant }, [
      ...folders.map((folder) => path.join(folder, name)),
      ...folders,
    ]),
  );
  return { id, title, summary, group, outcome, story, variants, scenario: { ...about.scenario, revisions } };
}

function readExample(name: string): Example {
  const folder = path.join("examples", name);
  const about = JSON.parse(readFileSync(path.join(folder, "example.json"), "utf8")) as About;
  return assemble(name.replace(/^\d+-/, ""), about, [folder]);
}

/** In the order of their folders' numbers. The first is what a first visit opens on. */
export function readExamples(): Example[] {
  return readdirSync("examples").sort().map(readExample);
}
