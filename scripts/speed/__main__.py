"""Prints each speed goal beside what is measured. scripts/benchmark builds first, then runs this."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from . import inputs
from .timing import installed, measure, measure_peer

PLANSCOPE = Path("target/release/planscope").resolve()
WORK = Path("target/benchmark").resolve()
PLAN = ["plan", "-refresh=false", "-lock=false", "-input=false"]


def folder(name: str, text: str) -> Path:
    (WORK / name).mkdir(parents=True)
    (WORK / name / "main.tf").write_text(text)
    return WORK / name


def row(work: str, measured: str, goal: str = "", *, is_met: bool | None = None) -> None:
    print(f"| {work} | {measured} | {goal} | {'' if is_met is None else 'yes' if is_met else 'no'} |", flush=True)


def faster(work: str, ours: float, theirs: float, goal: int) -> None:
    measured = f"{theirs / ours:.0f}× ({ours * 1000:.1f} ms against {theirs * 1000:,.0f})"
    row(work, measured, f"{goal}×", is_met=theirs / ours >= goal)


def at_most(work: str, measured: float, goal: int, unit: str) -> None:
    row(work, f"{measured:,.0f} {unit}", f"{goal:,} {unit}", is_met=measured <= goal)


def against_peers(folders: dict[str, Path], own: list[str], browser: dict[str, float]) -> None:
    terraform = installed("tf", "terraform=1.15.5") / "bin/terraform"
    tofu = installed("tofu", "opentofu=1.11.5") / "bin/tofu"
    tflint = installed("tflint", "tflint=0.62") / "bin/tflint"
    plugins = installed("aws", "terraform-provider-aws=6.46.0") / "plugins"
    ours = {name: measure(path, PLANSCOPE, "plan").seconds for name, path in folders.items()}

    def both_ways(work: str, name: str, theirs: float) -> None:
        faster(f"{work}: command line", ours[name], theirs, 200)
        faster(f"{work}: browser", browser[f"painted {name}"] / 1000, theirs, 100)

    for name in ["aws", *own]:
        measure_peer(folders[name], terraform, "init", f"-plugin-dir={plugins}", runs=1)
        both_ways(name if name in own else "An AWS configuration", name, measure_peer(folders[name], terraform, *PLAN))
    theirs = min(measure_peer(folders["thousand"], peer, *PLAN, runs=1) for peer in (terraform, tofu))
    both_ways("1,000 instances", "thousand", theirs)
    theirs = min(measure_peer(folders["handful"], peer, *PLAN) for peer in (terraform, tofu))
    faster("A handful of resources: command line", ours["handful"], theirs, 10)
    for name in ["module", *own]:
        theirs = measure_peer(folders[name], tflint, "--force")
        faster(f"{name if name in own else 'A 4,000-line module'}, against tflint", ours[name], theirs, 5)


def scaling() -> None:
    kinds = [
        ("resources", inputs.instances, 1000, ["run"]),
        ("set elements", inputs.set_elements, 200, ["run"]),
        ("nesting width", inputs.nested, 500, ["run"]),
        ("pasted text", inputs.pasted_plan, 5000, ["explain", "main.tf"]),
    ]
    for name, make, size, command in kinds:
        small, large = (measure(folder(f"{name}-{n}", make(n)), PLANSCOPE, *command, runs=3) for n in (size, size * 10))
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        measured = f"{time:.1f}× the time ({large.seconds * 1000:,.0f} ms), {memory:.1f}× the memory"
        row(f"Ten times the {name}", measured, "12×", is_met=max(time, memory) <= 12)
        if name == "resources":
            at_most("10,000 `terraform_data`, planned and applied", large.megabytes, 300, "MB")
    servers = measure(folder("servers", inputs.servers(10_000)), PLANSCOPE, "run", runs=1)
    at_most("10,000 `aws_instance`, planned and applied", servers.megabytes, 300, "MB")


def features() -> None:
    example = min(Path("examples").iterdir()).resolve() / "config"
    for name, *command in [
        ("Stepper", "trace", ".", "aws_security_group.bastion", "ingress"),
        ("Comparing versions", "versions"),
        ("Link", "link"),
        ("Minimising", "link", "--minimise"),
    ]:
        row(f"{name}: command line", f"{measure(example, PLANSCOPE, *command, runs=3).seconds * 1000:,.0f} ms")
    seconds = measure(WORK, PLANSCOPE, "explain", "plan.txt", runs=3).seconds
    row("A pasted plan of 5,000 resources: command line", f"{seconds * 1000:,.0f} ms")


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    folders = {
        "aws": folder("inputs/aws", inputs.aws_module(120)),
        "thousand": folder("inputs/thousand", inputs.instances(1000)),
        "handful": folder("handful", inputs.instances(7)),
        "module": folder("module", inputs.aws_module(4000)),
    }
    own = {path.name: shutil.copytree(path, WORK / "inputs" / path.name) for path in map(Path, sys.argv[1:])}
    folder("inputs/long", inputs.aws_module(5000))
    folder("instances", inputs.instances(10_000))
    (WORK / "plan.txt").write_text(inputs.pasted_plan(5000))
    playwright = ["playwright", "test", "--project", "benchmark", "--workers", "1"]
    subprocess.run(playwright, env={**os.environ, "BENCHMARK": "1"}, check=True)
    figures = [json.loads(line) for line in (WORK / "browser.jsonl").read_text().splitlines()]
    browser = {name: value for name, value, _ in figures}

    print("\n| work | measured | goal | met |\n| --- | --- | --- | --- |")
    against_peers(folders | own, list(own), browser)
    at_most("Keystroke to painted result: the median example", browser["median example"], 50, "ms")
    at_most("Keystroke to painted result: the slowest example", browser["slowest example"], 50, "ms")
    at_most("Keystroke to painted result: a 5,000-line module", browser["painted long"], 150, "ms")
    at_most("Dropped in 11 keystrokes: that module", browser["dropped long"], 0, "frames")
    at_most("Loaded before the first plan", browser["loaded"], 1000, "KB")
    scaling()
    features()
    # The figures that have a goal, and a row above, have names in lower case.
    for name, value, unit in figures:
        if not name[0].islower():
            row(name, f"{value:,.0f} {unit}")


main()
