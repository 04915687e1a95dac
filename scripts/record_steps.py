#!/usr/bin/env python3
"""Record what real Terraform plans and applies for the cases in crates/core/tests/steps.

Usage: scripts/record_steps.py TERRAFORM FILE...

Each FILE is rewritten in place. Its cases use no provider:

    === a title      starts a case, and its main.tf
    --- other.tf     starts another file
    ... -destroy     starts a step with these flags; files that it does not give stay as they were
    >>> plan ...     a recorded line: a diagnostic, a change, or an object in the state
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from differential.programs import Json, Terraform, folder_of, headline


def diagnostics(step: str, found: list[Json]) -> Iterator[str]:
    for diagnostic in found:
        place = diagnostic.get("range")
        where = f"{place['filename']}:{place['start']['line']}" if place else "-"
        yield f"{step} {diagnostic['severity']} {where} {headline(diagnostic['summary'])}"


def streamed(output: str) -> list[Json]:
    events = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    return [event["diagnostic"] for event in events if "diagnostic" in event]


def changes(plan: Json) -> Iterator[str]:
    for entry in plan.get("resource_changes", []):
        notes = [
            entry.get("action_reason"),
            "deposed" if "deposed" in entry else None,
            "imported" if "importing" in entry["change"] else None,
            f"from {entry['previous_address']}" if "previous_address" in entry else None,
        ]
        yield " ".join(["plan", ",".join(entry["change"]["actions"]), entry["address"], *filter(None, notes)])
    for name, change in plan.get("output_changes", {}).items():
        known = change.get("after_unknown") is False
        value = json.dumps(change["after"], separators=(",", ":"), sort_keys=True) if known else "unknown"
        yield f"plan {change['actions'][0]} output.{name} {value}"
    for check in plan.get("checks", []):
        yield f"plan check {check['address']['to_display']} {check['status']}"


def run_step(terraform: Terraform, folder: Path, flags: list[str]) -> Iterator[str]:
    terraform.run(folder, "init", "-backend=false")
    validation = json.loads(terraform.run(folder, "validate", "-json").stdout)
    yield from diagnostics("validate", validation["diagnostics"])
    if not validation["valid"]:
        return
    planned = terraform.run(folder, "plan", "-json", "-input=false", "-out=plan", *flags)
    repeated = {line.replace("validate", "plan", 1) for line in diagnostics("validate", validation["diagnostics"])}
    yield from set(diagnostics("plan", streamed(planned.stdout))) - repeated
    if planned.returncode:
        return
    yield from changes(json.loads(terraform.run(folder, "show", "-json", "plan").stdout))
    applied = streamed(terraform.run(folder, "apply", "-json", "plan").stdout)
    yield from diagnostics("apply", [found for found in applied if found["severity"] == "error"])
    yield from (f"state {address}" for address in terraform.run(folder, "state", "list").stdout.splitlines())


def record(terraform: Terraform, case: str) -> Iterator[str]:
    title, text = re.sub(r"^>>> .*\n", "", case, flags=re.MULTILINE).split("\n", 1)
    yield f"{title}\n"
    with folder_of({}) as folder:
        for step in filter(None, re.split(r"^(?=\.\.\.)", text, flags=re.MULTILINE)):
            flags, body = step[3:].split("\n", 1) if step.startswith("...") else ("", step)
            parts = re.split(r"^--- (.*)\n", body, flags=re.MULTILINE)
            for path, content in zip(["main.tf", *parts[1::2]], parts[::2], strict=True):
                if content:
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_text(content)
            yield step
            yield from sorted({f">>> {line}\n" for line in run_step(terraform, folder, flags.split())})


def main() -> None:
    if not sys.argv[2:]:
        sys.exit(__doc__)
    for path in map(Path, sys.argv[2:]):
        cases = re.split(r"^(?==== )", path.read_text(), flags=re.MULTILINE)[1:]
        path.write_text("".join(part for case in cases for part in record(Terraform(sys.argv[1]), case)))


if __name__ == "__main__":
    main()
