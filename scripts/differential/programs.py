"""Runs a plan with Terraform or with Planscope, and returns it in one shape."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any, Protocol

Json = Any
Files = Mapping[str, str]

TIMEOUT_SECONDS = 300
LOOPBACK_ONLY = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]


@dataclass(frozen=True, order=True)
class Error:
    file: str
    line: int
    summary: str
    detail: str = field(compare=False)


@dataclass(frozen=True)
class Plan:
    """The errors of a plan or, if it has none, the document of `terraform show -json`."""

    errors: list[Error]
    document: Json


class CrashError(Exception):
    """The program gave neither a plan nor located errors."""


class Program(Protocol):
    def plan(self, revisions: Sequence[Files]) -> Plan:
        """Plans one revision, or applies one and plans a second. Then the document holds the plan's `text`."""


@dataclass(frozen=True)
class Terraform:
    binary: str

    def version(self) -> str:
        return str(parse(self.run(Path.cwd(), "version", "-json").stdout)["terraform_version"])

    def plan(self, revisions: Sequence[Files]) -> Plan:
        with folder_of({}) as folder:
            for files in revisions:
                write(folder, files)
                verb = ["plan", "-out=plan"] if files is revisions[-1] else ["apply", "-auto-approve"]
                done = self.run(folder, *verb, "-json", "-input=false", "-lock=false")
                messages = [parse(line) for line in done.stdout.split("\n") if line.startswith("{")]
                if errors := errors_of([message["diagnostic"] for message in messages if "diagnostic" in message]):
                    return Plan(errors, None)
                if done.returncode:
                    raise CrashError(done.stderr)
            shown = self.run(folder, "show", "-no-color" if revisions[1:] else "-json", "plan")
            if shown.returncode:
                raise CrashError(shown.stderr)
            return Plan([], {"text": shown.stdout} if revisions[1:] else parse(shown.stdout))

    def run(self, folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
        # No HOME: neither the user's CLI configuration nor their credentials are in reach.
        environment = {"PATH": os.environ["PATH"], "CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.devnull}
        return run([*LOOPBACK_ONLY, self.binary, *arguments], folder, environment)


@dataclass(frozen=True)
class Planscope:
    binary: str
    terraform_version: str

    def plan(self, revisions: Sequence[Files]) -> Plan:
        edits = [f"--edit=../{index}" for index in range(1, len(revisions))]
        command = [self.binary, "run" if edits else "plan", *edits, "--terraform", self.terraform_version, "--json"]
        with folder_of({}) as folder:
            for index, files in enumerate(revisions):
                write(folder / str(index), files)
            done = run(command, folder / "0", {})
        if not done.stdout.startswith("{"):
            raise CrashError(done.stderr)
        document = parse(done.stdout)
        if edits:
            steps = document["steps"]
            document = next((step for step in steps if step["step"] == "edit-plan"), steps[-1])
        errors = errors_of(document.get("diagnostics", []))
        return Plan(errors, None if errors else document)


def run(command: list[str], folder: Path, environment: dict[str, str]) -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, timeout=TIMEOUT_SECONDS, check=False)
    except subprocess.TimeoutExpired as timeout:
        raise CrashError(str(timeout)) from timeout
    # Text mode would drop carriage returns.
    return subprocess.CompletedProcess(command, done.returncode, done.stdout.decode(), done.stderr.decode())


def parse(text: str) -> Json:
    """Numbers keep every digit."""
    return json.loads(text, parse_float=Decimal, parse_int=Decimal)


def errors_of(diagnostics: list[Json]) -> list[Error]:
    errors = set()
    for diagnostic in diagnostics:
        if diagnostic["severity"] == "error":
            place = diagnostic.get("range") or {"filename": "", "start": {"line": 0}}
            errors.add(Error(place["filename"], int(place["start"]["line"]), headline(diagnostic["summary"]), diagnostic["detail"]))
    return sorted(errors)


def headline(summary: str) -> str:
    """Terraform starts the list of a cycle anywhere, and the key of a deposed object is random."""
    if not summary.startswith("Cycle: "):
        return summary
    members = re.sub(r"deposed \w{8}", "deposed", summary).removeprefix("Cycle: ").split(", ")
    return "Cycle: " + ", ".join(sorted(members))


@contextmanager
def folder_of(files: Files) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="planscope-differential-") as name:
        write(Path(name), files)
        yield Path(name)


def write(folder: Path, files: Files) -> None:
    for path, text in files.items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode())
