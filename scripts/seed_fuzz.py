#!/usr/bin/env python3
"""Fill fuzz/corpus with first inputs for each fuzz target, made from the project's tests and examples."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAX_BYTES = 12_000
VALUES = 'resource "terraform_data" "u" {}\nlocals {\nstring = terraform_data.u.id\nany = jsondecode(local.string)\n}\n'


def texts(*patterns: str) -> Iterator[str]:
    return (path.read_text(errors="replace") for pattern in patterns for path in sorted(ROOT.glob(pattern)))


def configurations() -> Iterator[str]:
    for main in [*ROOT.glob("tests/cases/*/*/config/main.tf"), *ROOT.glob("examples/*/config/main.tf")]:
        yield "\n...\n".join(path.read_text() for path in main.parents[1].glob("*/main.tf"))
    for text in texts("crates/core/tests/*/*.txt"):
        yield from re.split(r"(?m)^=== .*\n", re.sub(r"(?m)^>>> .*\n", "", text))
    for text in texts("crates/eval/tests/tables/*.txt"):
        for expression in re.findall(r"(?m)^(.*)  ->  ", text):
            yield f'{VALUES if "local." in expression else ""}output "o" {{ value = {expression} }}'


def links() -> Iterator[str]:
    for text in texts("examples/*/config/main.tf"):
        options = {"refresh": False, "target": [], "replace": ["terraform_data.a"], "workspace": "a"}
        revision = {"files": {"main.tf": text}, "terraform": "1.15.5", "variables": {}, "options": options}
        yield json.dumps({"planscope": 1, "scenario": {"data": {"data.a.b": "{}"}, "revisions": [revision]}})


def write(target: str, inputs: Iterable[str | bytes]) -> None:
    folder = ROOT / "fuzz" / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    for index, content in enumerate(inputs):
        if len(content) <= MAX_BYTES:
            (folder / f"seed-{index}").write_bytes(content.encode() if isinstance(content, str) else content)


def main() -> None:
    # The first character picks the version.
    write("run", ("0" + text for text in configurations()))
    write("legacy", (f"{index % 4}{text}" for index, text in enumerate(configurations()) if '"${' in text))
    write("assist", ("0" + text.replace(".", ".¦", 1) for text in configurations()))
    write("state", (re.sub(r"\n\s*", "", text) for text in texts("tests/cases/**/state.json", "tests/**/*.tfstate")))
    write("pack", [*(path.read_bytes() for path in ROOT.glob("packs/*.pack")), *texts("tests/cases/**/schema*.json")])
    write("link", [*links(), *texts("tests/stored/*")])
    write("paste", texts("tests/pastes/**/*.txt", "tests/cases/*/*/recorded/*plan.txt"))


if __name__ == "__main__":
    main()
