#!/usr/bin/env python3
"""Record the diagnostics that real Terraform gives for the cases in crates/core/tests/loading.

Usage: unshare -n scripts/record-diagnostics.py TERRAFORM FILE...

Terraform needs no network here, so `unshare -n` gives it none. Each FILE is rewritten in place:

    === a title      starts a case, and its main.tf; a title ending in (plan) is planned, not validated
    --- other.tf     starts another file of the case
    \\ no newline     takes the line break off the line before
    >>> error ...    a recorded diagnostic
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# No provider is installed, which is not what the cases are about.
IGNORED = {"Missing required provider", "Failed to query available provider packages"}
CRASH = {"severity": "error", "summary": "Terraform crashed"}


def run(terraform: str, folder: Path, *arguments: str) -> list[dict[str, Any]]:
    environment = {"HOME": str(folder), "CHECKPOINT_DISABLE": "1"}
    command = [terraform, *arguments, "-json"]
    output = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    ).stdout
    if arguments[0] == "validate":
        return list(json.loads(output)["diagnostics"]) if output else [CRASH]
    events = [json.loads(line) for line in output.splitlines() if line.startswith("{")]
    return [event["diagnostic"] for event in events if "diagnostic" in event]


def describe(diagnostic: dict[str, Any]) -> str:
    place = diagnostic.get("range")
    where = f"{place['filename']}:{place['start']['line']}" if place else "-"
    return f">>> {diagnostic['severity']} {where} {diagnostic['summary'].strip()}\n"


def record(terraform: str, case: str) -> str:
    case = re.sub(r"^>>> .*\n", "", case, flags=re.MULTILINE)
    title, _, text = case.partition("\n")
    parts = re.split(r"^--- (.*)\n", text, flags=re.MULTILINE)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, content in zip(["main.tf", *parts[1::2]], parts[::2], strict=True):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(
                content.replace("\n\\ no newline\n", "").encode()
            )
        of_init = (
            run(terraform, folder, "init", "-backend=false", "-plugin-dir=.")
            if "module" in text
            else []
        )
        step = ["plan", "-input=false"] if title.endswith("(plan)") else ["validate"]
        found = run(terraform, folder, *step)
    if of_init and any(
        diagnostic["summary"] == "Module not installed" for diagnostic in found
    ):
        found = of_init
    return case + "".join(
        sorted({describe(each) for each in found if each["summary"] not in IGNORED})
    )


def main() -> None:
    if not sys.argv[2:]:
        sys.exit(__doc__)
    for path in map(Path, sys.argv[2:]):
        cases = re.split(r"^(?==== )", path.read_bytes().decode(), flags=re.MULTILINE)[
            1:
        ]
        path.write_bytes("".join(record(sys.argv[1], case) for case in cases).encode())


if __name__ == "__main__":
    main()
