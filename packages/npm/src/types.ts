/** One state of a configuration, and how Terraform is run on it. */
export interface Revision {
  /** Texts by `/`-separated path. */
  files: Record<string, string>;
  /** Files that are not text, in Base64. */
  binary_files?: Record<string, string>;
  /** The folder of the root module among the files. The default is the top. */
  root?: string;
  /** Values as they would follow `-var NAME=`. */
  variables?: Record<string, string>;
  /** Paths among the files, as they would follow `-var-file`. */
  variable_files?: string[];
  /** Such as `1.5.7` or `opentofu-1.11.5`. The default is the newest Terraform. */
  terraform?: string;
  /** Versions by provider, such as `{ aws: "5.100.0" }`. Others follow the lock file and `required_providers`. */
  providers?: Record<string, string>;
  options?: {
    refresh?: boolean;
    destroy?: boolean;
    replace?: string[];
    target?: string[];
    workspace?: string;
  };
}

export interface Scenario {
  /** Planned and applied in turn, each from the state that the one before left. */
  revisions: Revision[];
  /** The text of the state file to start from. */
  state?: string;
  /** What data sources return: the JSON text of an object, by address. */
  data?: Record<string, string>;
}

export interface Range {
  filename: string;
  start: { line: number; column: number; byte: number };
  end: { line: number; column: number; byte: number };
}

/** An error or warning that Terraform would print. */
export interface Diagnostic {
  severity: "error" | "warning";
  summary: string;
  detail: string;
  address?: string;
  range?: Range;
}

/** Planscope's own explanation. In each text, code stands between backticks. */
export interface Finding {
  kind: string;
  level: "error" | "warning" | "note";
  address: string;
  title: string;
  /** From the first cause to the effect. */
  why: { label: string; range?: Range | null }[];
  advice: string[];
}

/** Something that a result rests on, but that Planscope could not know. */
export interface Assumption {
  kind: string;
  subject: string;
  message: string;
  range?: Range;
}

export interface Explained {
  /** Ranked: the one that matters most comes first. */
  findings: Finding[];
  assumptions: Assumption[];
  /** What Terraform would print for the last step that ran. */
  text: string;
}

export interface Validation extends Explained {
  valid: boolean;
  error_count: number;
  warning_count: number;
  diagnostics: Diagnostic[];
}

export interface Change {
  actions: ("no-op" | "create" | "read" | "update" | "delete" | "forget")[];
  before: unknown;
  after: unknown;
  after_unknown: unknown;
  before_sensitive: unknown;
  after_sensitive: unknown;
  replace_paths?: (string | number)[][];
}

export interface ResourceChange {
  address: string;
  mode: "managed" | "data";
  type: string;
  name: string;
  index?: string | number;
  module_address?: string;
  action_reason?: string;
  change: Change;
}

/** As in Terraform's plan JSON, sensitive values are in the clear. */
export interface Changes {
  diagnostics: Diagnostic[];
  resource_changes?: ResourceChange[];
  resource_drift?: ResourceChange[];
  output_changes?: Record<string, Change>;
}

export interface Plan extends Changes, Explained {}

export interface Step extends Changes {
  /** `validate`, `plan`, `apply` or `replan`; then `edit-plan`, `edit2-plan` and so on. */
  step: string;
  status: "ok" | "error" | "changes" | "empty";
  text: string;
}

export interface Run extends Explained {
  steps: Step[];
}

/** What `planscope explain --json` prints. */
export interface Explanation {
  terraform: string | null;
  providers: Record<string, string>;
  failures: {
    /** Terraform's own. */
    headline: string;
    address: string;
    path: string;
    title: string;
    excerpts: { caption: string; code: string }[];
    notes: string[];
    /** The most likely first. */
    causes: { likelihood: "possible" | "likely" | "shown"; title: string; why: string; next_step: string }[];
  }[];
  /** The headlines of errors that need no translation. */
  other_errors: string[];
  plans: { verdict: "no-changes" | "only-noise" | "incomplete" | "real-changes" }[];
}

export interface Shared {
  link: string;
  /** The text of a scenario file. */
  file: string;
  /** Markdown. */
  bug_report: string;
  replaced: { kind: string; name: string; stand_in: string; places: string[] }[];
  /** How the run differs with the stand-ins, if it does. */
  difference?: string;
}

export interface Link {
  scenario: Scenario;
  /** What was on screen. */
  view: Record<string, unknown>;
  /** How each step ended for the link's author, after the step's name. */
  outcome: [string, unknown][];
}
