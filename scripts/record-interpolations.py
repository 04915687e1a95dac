#!/usr/bin/env python3
"""Record what Terraform 0.11 makes of random interpolations, for the tests of crates/legacy.

Run it with only a loopback interface, as in `unshare -n`, and with the null provider 1.0 in a plugin folder.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "crates" / "legacy" / "tests" / "behaviour"

# Each capital letter stands for an expression of one type: text, number, condition, list or map.
GRAMMAR = {
    "T": r"""var.s|var.blank|var.n|var.yes|"a,b"|"x-${N}"|"$${t}"|"\"q\"\n"|"${C}"|null_resource.later.0.triggers.a"""
    r"""|var.m["a"]|var.m[T]|var.l[N]|C ? T : T|join(T, L)|element(L, N)|lookup(M, T)|lookup(M, "a", T)|upper(T)"""
    r"""|title(T)|substr("abcdef", N, N)|replace(T, "/[a-e]+/", "<$0>")|replace(T, "l", T)|coalesce(T, T)|md5(T)"""
    r"""|format("%s-%03d", T, N)|format("%v %5.2f", N, N)|format("%q %t%%", T, C)|format("%d", T, T)|trimspace(T)"""
    r"""|format("%[2]s %-4s.", T, T)|jsonencode(L)|jsonencode(M)|jsonencode(T)|base64encode(T)|urlencode(T)"""
    r"""|cidrsubnet("10.0.0.0/16", 4, N)|cidrhost("10.0.0.0/24", N)|basename(T)|dirname(T)|chomp(T)""",
    "N": "0|1|2|7|2.5|1000000.0|var.n|var.f|null_resource.later.count|N + N|N - N|N * N|N / N|N % N|-N|(N)|length(L)"
    "|length(T)|length(M)|index(L, T)|max(N, N)|min(N, N)|ceil(N)|floor(N)|abs(N)|signum(N)|pow(N, 2)|C ? N : N",
    "C": "true|false|var.yes|var.no|N < N|N >= N|N == N|T == T|T != T|C == C|C && C|C OR C|!C|(C)|contains(L, T)",
    "L": 'var.l|var.none|var.numbers|var.rows|var.deep["x"]|null_resource.later.*.triggers.a|list(T, T)|list(L)|keys(M)'
    '|split(",", T)|concat(L, L)|compact(L)|distinct(L)|sort(L)|slice(L, N, N)|values(M)|coalescelist(L, L)|flatten(L)'
    '|chunklist(L, N)|formatlist("%s=%s", L, T)|matchkeys(L, L, L)',
    "M": 'var.m|var.deep|var.nested|var.nested["inner"]|var.rows[N]|map()|map("a", T, T, N)|map(T, L)|merge(M, M)'
    "|zipmap(L, L)|transpose(M)",
}
HOLE = re.compile(r"\b[TNCLM]\b")
ERROR = re.compile(r"output\.(o\d+): (.*?) in:\n\n", re.DOTALL)
WRONG_TYPE = 0.06


def expression(kind: str, depth: int, chance: random.Random) -> str:
    forms = GRAMMAR[chance.choice(list(GRAMMAR)) if chance.random() < WRONG_TYPE else kind].split("|")
    form = chance.choice([form for form in forms if bool(HOLE.search(form)) == (depth > 0)])
    filled = HOLE.sub(lambda hole: expression(hole[0], chance.randrange(depth), chance), form)
    return filled.replace(" OR ", " || ")


class Terraform:
    def __init__(self, binary: str, plugins: str, folder: Path) -> None:
        self.binary = binary
        self.folder = folder
        self.write({})
        self.run("init", f"-plugin-dir={plugins}")

    def write(self, expressions: dict[str, str]) -> None:
        outputs = "".join(f'output "{name}" {{ value = "${{{text}}}" }}\n' for name, text in expressions.items())
        (self.folder / "main.tf").write_text((TESTS / "interpolations.tf").read_text() + outputs)

    def run(self, *arguments: str) -> str:
        command = [self.binary, *arguments, "-no-color"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        return done.stdout + done.stderr


def record(terraform: Terraform, expressions: dict[str, str]) -> list[list[object]]:
    """Each expression with the step that refuses it and the message, or else with "value" and its value."""
    results: list[list[object]] = []
    terraform.write(expressions)
    for step in ("validate", "plan"):
        while errors := dict(ERROR.findall(terraform.run(step))):
            results += [[expressions.pop(name), step, message] for name, message in errors.items()]
            terraform.write(expressions)
    terraform.run("apply", "-auto-approve")
    values = json.loads(terraform.run("output", "-json"))
    return sorted(results + [[text, "value", values[name]["value"]] for name, text in expressions.items()], key=str)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("terraform", help="the binary")
    parser.add_argument("plugins", help="the folder that holds the null provider")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=900)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    texts = {expression(chance.choice("TTNCLM"), chance.randint(1, 3), chance) for _ in range(arguments.count)}
    with tempfile.TemporaryDirectory() as folder:
        terraform = Terraform(arguments.terraform, arguments.plugins, Path(folder))
        results = record(terraform, {f"o{index}": text for index, text in enumerate(sorted(texts))})
    lines = [json.dumps(result, ensure_ascii=False) + "\n" for result in results]
    (TESTS / "interpolations.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main()
