#!/usr/bin/env python3
"""Copy recorded cases into tests/cases/GROUP, keeping only what the tests compare.

tests/cases/README.md describes both forms of a case.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
from pathlib import Path
from typing import Any

CASES = Path(__file__).resolve().parent.parent / "tests" / "cases"


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)


def errors(report: dict[str, Any]) -> list[tuple[str, str, int]]:
    found = set()
    for diagnostic in report.get("diagnostics", []):
        if diagnostic["severity"] == "error":
            place = diagnostic.get("range") or {"filename": "", "start": {"line": 0}}
            found.add((diagnostic["summary"], place["filename"], place["start"]["line"]))
    return sorted(found)


def essentials(change: dict[str, Any], reason: str | None = None) -> dict[str, Any]:
    kept = {name: change.get(name) for name in ("actions", "before", "after", "after_unknown")}
    kept["replace_paths"] = sorted(change.get("replace_paths", []), key=compact) or None
    kept["reason"] = reason
    return {name: value for name, value in kept.items() if value is not None}


def plan_summary(report: dict[str, Any]) -> str:
    """The errors and changes of a plan, one change to a line."""
    changes = {f"output.{name}": essentials(change) for name, change in report.get("output_changes", {}).items()}
    for entry in report.get("resource_changes", []):
        name = f"{entry['address']} {entry.get('deposed', '')}".strip()
        changes[name] = essentials(entry["change"], entry.get("action_reason"))
    lines = ",\n".join(f"{compact(name)}:{compact(change)}" for name, change in sorted(changes.items()))
    return f'{{"errors":{compact(errors(report))},"changes":{{\n{lines}\n}}}}'


def recordings(recorded: Path, *, refreshed: bool) -> dict[str, str]:
    """The files to keep, by name. A plan made after a refresh depends on the mock, so it is dropped."""

    def load(name: str) -> dict[str, Any]:
        return dict(json.loads((recorded / name).read_text()))

    present = {path.name for path in recorded.glob("*")}
    kept = {}
    if "validate.json" in present:
        kept["validate.json"] = compact({"errors": errors(load("validate.json"))})
    for step in ["plan"] if refreshed else ["plan", "edit-plan"]:
        if f"{step}.json" not in present:
            continue
        kept[f"{step}.json"] = plan_summary(load(f"{step}.json"))
        if f"{step}.txt" in present:
            kept[f"{step}.txt"] = (recorded / f"{step}.txt").read_bytes().decode().strip()
        inputs = {f"{step}-data.json", "state.json" if step == "edit-plan" else ""}
        kept |= {name: compact(load(name)) for name in inputs & present}
    return kept


def has_comparable_old_plan(source: Path, terraform: str) -> bool:
    """Releases before 0.12 print only text. With a state, it begins with a refresh in no fixed order."""
    is_old_release = re.fullmatch(r"0\.([6-9]|10|11)\.\d+", terraform) is not None
    return is_old_release and not (source / "config" / "terraform.tfstate").exists()


def import_case(source: Path, target: Path) -> None:
    settings = json.loads((source / "case.json").read_text())
    kept = recordings(source / "recorded", refreshed=settings.get("refresh", False))
    settings["expect"] = {name: value for name, value in settings.get("expect", {}).items() if value}
    if has_comparable_old_plan(source, settings["terraform"]):
        kept["plan.txt"] = (source / "recorded" / "plan.txt").read_text().strip()
    settings = {name: settings.get(name) for name in ("about", "source", "terraform", "providers", "expect")}
    shutil.rmtree(target, ignore_errors=True)
    (target / "recorded").mkdir(parents=True)
    (target / "case.json").write_text(json.dumps({k: v for k, v in settings.items() if v}, indent=1) + "\n")
    for revision in ("config", "edit"):
        if (source / revision).is_dir():
            shutil.copytree(source / revision, target / revision)
    if (source / "schema.json").exists():
        shutil.copy(source / "schema.json", target)
    for name, text in kept.items():
        (target / "recorded" / name).write_text(text + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", help="the folder under tests/cases, such as language")
    parser.add_argument("cases", nargs="+", type=Path, help="folders that hold a case.json")
    arguments = parser.parse_args()
    for case in arguments.cases:
        source = case.resolve()
        if source.is_relative_to(CASES):
            parser.error(f"{case} is already imported")
        import_case(source, CASES / arguments.group / source.name)


if __name__ == "__main__":
    main()
