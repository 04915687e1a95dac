import { existsSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";

/** The content of an example's `example.json`. */
interface About {
  title: string;
  summary: string;
  group: string;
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

function readExample(name: string): Example {
  const inside = (entry: string): string => path.join("examples", name, entry);
  const about = JSON.parse(readFileSync(inside("example.json"), "utf8")) as About;
  const first = { files: readFiles(inside("config")), ...about.revision };
  const edited = existsSync(inside("edit")) ? { files: readFiles(inside("edit")) } : undefined;
  const revisions = (edited ?? about.edit) ? [first, { ...first, ...edited, ...about.edit }] : [first];
  const { title, summary, group, outcome } = about;
  return {
    id: name.replace(/^\d+-/, ""),
    title,
    summary,
    group,
    outcome,
    scenario: { ...about.scenario, revisions },
  };
}

/** In the order of their folders' numbers. The first is what a first visit opens on. */
export function readExamples(): Example[] {
  return readdirSync("examples").sort().map(readExample);
}
