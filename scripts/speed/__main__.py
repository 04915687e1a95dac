"""Prints each speed goal beside what is measured. scripts/benchmark builds first, then runs this."""

import json
import shutil
import subprocess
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


def against_peers(folders: dict[str, Path], browser: dict[str, float]) -> None:
    terraform = installed("tf", "terraform=1.15.5") / "bin/terraform"
    tofu = installed("tofu", "opentofu=1.11.5") / "bin/tofu"
    tflint = installed("tflint", "tflint=0.62") / "bin/tflint"
    plugins = installed("aws", "terraform-provider-aws=6.46.0") / "plugins"
    ours = {name: measure(path, PLANSCOPE, "plan").seconds for name, path in folders.items()}

    measure_peer(folders["aws"], terraform, "init", f"-plugin-dir={plugins}", runs=1)
    theirs = measure_peer(folders["aws"], terraform, *PLAN)
    faster("An AWS configuration: command line", ours["aws"], theirs, 200)
    faster("An AWS configuration: browser", browser["aws"] / 1000, theirs, 100)
    theirs = min(measure_peer(folders["thousand"], peer, *PLAN, runs=1) for peer in (terraform, tofu))
    faster("1,000 instances: command line", ours["thousand"], theirs, 200)
    faster("1,000 instances: browser", browser["thousand"] / 1000, theirs, 100)
    theirs = min(measure_peer(folders["handful"], peer, *PLAN) for peer in (terraform, tofu))
    faster("A handful of resources: command line", ours["handful"], theirs, 10)
    theirs = measure_peer(folders["module"], tflint, "--force")
    faster("A 4,000-line module, against tflint", ours["module"], theirs, 5)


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
            at_most("10,000 instances, planned and applied", large.megabytes, 300, "MB")


def features() -> None:
    example = min(Path("examples").iterdir()).resolve() / "config"
    for name, *command in [
        ("Stepper", "trace", ".", "aws_security_group.bastion", "ingress"),
        ("Comparing versions", "versions"),
        ("Link", "link"),
        ("Minimising", "link", "--minimise"),
    ]:
        row(f"{name}: command line", f"{measure(example, PLANSCOPE, *command, runs=3).seconds * 1000:,.0f} ms")


def main() -> None:
    shutil.rmtree(WORK, ignore_errors=True)
    folders = {
        "aws": folder("aws", inputs.aws_module(120)),
        "thousand": folder("thousand", inputs.instances(1000)),
        "handful": folder("handful", inputs.instances(7)),
        "module": folder("module", inputs.aws_module(4000)),
    }
    folder("long", inputs.aws_module(5000))
    subprocess.run(["playwright", "test", "--project", "benchmark", "--workers", "1"], check=True)
    browser = json.loads((WORK / "browser.json").read_text())

    print("\n| work | measured | goal | met |\n| --- | --- | --- | --- |")
    against_peers(folders, browser)
    at_most("Keystroke to painted result: the first example", browser["first example"], 50, "ms")
    at_most("Keystroke to painted result: the median example", browser["median example"], 50, "ms")
    at_most("Keystroke to painted result: the slowest example", browser["slowest example"], 50, "ms")
    at_most("Keystroke to painted result: a 5,000-line module", browser["long"], 150, "ms")
    at_most("Handling a key: that module", browser["key"], 16, "ms")
    at_most("Loaded before the first plan", browser["loaded"] / 1000, 1000, "KB")
    scaling()
    features()
    for name, milliseconds in browser["features"].items():
        row(f"{name}: browser", f"{milliseconds:,.0f} ms")


main()
