#!/usr/bin/env python3
"""Record what each real release does with the cases in crates/engine/tests/releases.

Usage: scripts/record_releases.py --plugins FOLDER --binaries BINARY... --files FILE...

FOLDER holds the null and random providers, in a layout that each release finds. Each FILE is rewritten in
place. A case that has a recording keeps it, so delete that to record it again.

    === a title       starts a case, and its main.tf; with "(text)" at its end, the printed text is recorded
    --- other.tf      starts another file
    ...               starts another step; files that it does not give stay as they were
    >>> 1.3.9 1.5.7   starts what these releases did, in lines that each begin with a bar
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

from differential.programs import Terraform, folder_of, headline

DIAGNOSTIC = re.compile(
    r"^(Error|Warning): (.*)\n\n(?:  with .*\n)?(?:(?:  on|On) (\S+) line (\d+))?",
    re.MULTILINE,
)
RULE = re.compile(r"^[-─]{70,}\n", re.MULTILINE)


def name_of(release: Terraform) -> str:
    product, version = release.run(Path.cwd(), "version").stdout.split()[:2]
    return ("opentofu-" if product == "OpenTofu" else "") + version.removeprefix("v")


def diagnostics(step: str, output: str) -> set[str]:
    found = DIAGNOSTIC.findall(output)
    return {
        f"{step} {kind.lower()} {file}:{line} {headline(summary)}"
        for kind, summary, file, line in found
    }


def plan_text(output: str) -> str:
    """Without the log of the refresh and the advice on applying a saved plan."""
    parts = [
        part
        for part in RULE.split(output)
        if not re.search("in-memory prior|[Ss]aved (the plan )?to:", part)
    ]
    return re.sub(
        r"^.*: (Refreshing state|Reading|Read complete).*\n",
        "",
        "".join(parts),
        flags=re.MULTILINE,
    )


def printed(text: str) -> list[str]:
    """Made-up ids are masked, and the detail of a diagnostic, which Planscope words anew, is cut."""
    text = re.sub(r"(^  on .*\n(?:.+\n)+)(?:.*\n)*", r"\1", text, flags=re.MULTILINE)
    return re.sub(r"\b\d{12,}\b", "ID", text).strip("\n").splitlines()


def run_step(
    release: Terraform, folder: Path, plugins: str, as_text: bool
) -> Iterator[str]:
    def run(*arguments: str) -> tuple[bool, str]:
        result = release.run(folder, arguments[0], "-no-color", *arguments[1:])
        return result.returncode == 0, result.stdout + result.stderr

    passed, output = run("init", "-backend=false", f"-plugin-dir={plugins}")
    if passed:
        passed, output = run("validate")
    yield from (
        printed(output)
        if as_text and not passed
        else sorted(diagnostics("validate", output))
    )
    if not passed:
        return
    repeated = diagnostics("plan", output)
    passed, output = run("plan", "-input=false", "-out=plan")
    yield from (
        printed(plan_text(output))
        if as_text
        else sorted(diagnostics("plan", output) - repeated)
    )
    if not passed:
        return
    if not as_text:
        yield "plan empty" if "No changes." in output else "plan changes"
        changes = json.loads(run("show", "-json", "plan")[1]).get(
            "resource_changes", []
        )
        acting = (
            change for change in changes if change["change"]["actions"] != ["no-op"]
        )
        yield from sorted(
            f"plan {','.join(change['change']['actions'])} {change['address']}"
            for change in acting
        )
    passed, output = run("apply", "plan")
    if as_text:
        yield from printed(output[output.find("Apply complete!") :])
    elif passed and (folder / "terraform.tfstate").exists():
        for name, stored in json.loads((folder / "terraform.tfstate").read_text())[
            "outputs"
        ].items():
            yield f"output {name} {json.dumps(stored['value'], separators=(',', ':'), ensure_ascii=False)}"
    elif not passed:
        yield "apply fails"


def run_case(release: Terraform, plugins: str, case: str) -> Iterator[str]:
    title, text = case.split("\n", 1)
    with folder_of({}) as folder:
        for index, body in enumerate(re.split(r"^\.\.\.\n", text, flags=re.MULTILINE)):
            parts = re.split(r"^--- (.*)\n", body, flags=re.MULTILINE)
            for path, content in zip(
                ["main.tf", *parts[1::2]], parts[::2], strict=True
            ):
                if content:
                    (folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (folder / path).write_text(content)
            yield from ["..."] if index else []
            yield from run_step(release, folder, plugins, title.endswith("(text)"))


def record(releases: dict[str, Terraform], plugins: str, case: str) -> str:
    if "\n>>> " in case:
        return case
    names_by_result: dict[str, list[str]] = {}
    for name, release in releases.items():
        result = "".join(
            f"| {line}".rstrip() + "\n" for line in run_case(release, plugins, case)
        )
        names_by_result.setdefault(result, []).append(name)
    return case + "".join(
        f">>> {' '.join(names)}\n{result}" for result, names in names_by_result.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--plugins", required=True)
    parser.add_argument("--binaries", nargs="+", type=Terraform, required=True)
    parser.add_argument("--files", nargs="+", type=Path, required=True)
    arguments = parser.parse_args()
    releases = {name_of(release): release for release in arguments.binaries}
    for path in arguments.files:
        cases = re.split(r"^(?==== )", path.read_text(), flags=re.MULTILINE)[1:]
        for index, case in enumerate(cases):
            cases[index] = record(releases, arguments.plugins, case)
            path.write_text("".join(cases))


if __name__ == "__main__":
    main()
