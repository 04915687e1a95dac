"""Compares Planscope with real Terraform on generated input."""

import argparse
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

from . import batches, configurations, edits, expressions, refactorings
from .compare import Comparison
from .outcomes import Batch
from .programs import Planscope, Terraform
from .tree import Tree

# Each kind of input: its generator, how to lay many out, and how many go into one plan.
KINDS: dict[str, tuple[Callable[[Random], Tree], type[Batch], int]] = {
    "expressions": (expressions.generate, batches.Expressions, 500),
    "configurations": (configurations.generate, batches.Configurations, 10),
    "edits": (expressions.generate_edit, edits.Values, 100),
    "refactorings": (refactorings.generate, edits.Refactorings, 25),
}
MOST_TO_SHRINK = 20


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m scripts.differential", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    for kind in KINDS:
        parser.add_argument(f"--{kind}", type=int, default=0, metavar="COUNT", help="how many to generate")
    parser.add_argument("--tables", type=Path, nargs="+", default=[], metavar="FILE", help="also try these test tables")
    parser.add_argument("--terraform", type=program, default="terraform", help="default: the one on PATH")
    parser.add_argument("--planscope", type=program, default="target/release/planscope", help="default: %(default)s")
    options = parser.parse_args()
    if not (options.tables or any(getattr(options, kind) for kind in KINDS)):
        parser.error(f"give --{', --'.join(KINDS)} or --tables")

    terraform = Terraform(options.terraform)
    planscope = Planscope(options.planscope, terraform.version())
    print(f"Terraform {planscope.terraform_version}, seed {options.seed}")
    found = 0
    for kind, (generate, batch_type, batch_size) in KINDS.items():
        trees = distinct(generate, options.seed, getattr(options, kind))
        if kind == "expressions":
            trees |= read_tables(options.tables)
        found += check(kind, trees, Comparison(terraform, planscope, batch_type, batch_size))
    return 1 if found else 0


def program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise argparse.ArgumentTypeError(f"there is no program {name}")
    return str(Path(path).absolute())


def distinct(generate: Callable[[Random], Tree], seed: int, count: int) -> dict[str, Tree]:
    random, trees = Random(seed), dict[str, Tree]()
    while len(trees) < count:
        tree = generate(random)
        trees[tree.text] = tree
    return trees


def read_tables(paths: list[Path]) -> dict[str, Tree]:
    """The expressions of lines such as `1 + 1  ->  2`."""
    lines = (line for path in paths for line in path.read_text(encoding="utf-8").split("\n"))
    texts = (line.split("  ->  ")[0] for line in lines if line and not line.startswith("#"))
    return {text: Tree("table", text) for text in texts}


def check(noun: str, trees: dict[str, Tree], comparison: Comparison) -> int:
    """Prints the smallest inputs that differ and a summary, and returns how many differ."""
    if not trees:
        return 0
    theirs = comparison.outcomes(comparison.terraform, list(trees))
    # With no answer from Terraform there is nothing to compare with.
    answered = {text: outcome for text, outcome in theirs.items() if not outcome.crashed}
    at_first = comparison.differences(answered)
    differences = comparison.steady(at_first)
    shortest = sorted(differences, key=len)[:MOST_TO_SHRINK]
    for text, both in comparison.shrink([trees[text] for text in shortest], differences).items():
        print(f"\n{text}\n  Terraform: {both.terraform}\n  Planscope: {both.planscope}")
    refused = sum(bool(outcome.errors) for outcome in answered.values())
    print(
        f"\n{len(trees)} {noun}: {len(answered) - len(at_first)} agree, {len(differences)} differ, "
        f"{len(at_first) - len(differences)} vary in Terraform itself, {len(trees) - len(answered)} crash Terraform. "
        f"Terraform refuses {refused}."
    )
    return len(differences)


if __name__ == "__main__":
    sys.exit(main())
