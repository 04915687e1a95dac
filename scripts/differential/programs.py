"""Runs a plan with Terraform or with Planscope, and returns it in one shape."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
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
    def plan(self, files: Files) -> Plan: ...


@dataclass(frozen=True)
class Terraform:
    binary: str

    def version(self) -> str:
        return str(parse(self.run(Path.cwd(), "version", "-json").stdout)["terraform_version"])

    def plan(self, files: Files) -> Plan:
        with folder_of(files) as folder:
            planned = self.run(folder, "plan", "-json", "-input=false", "-lock=false", "-out=plan")
            messages = [parse(line) for line in planned.stdout.split("\n") if line.startswith("{")]
            errors = errors_of([message["diagnostic"] for message in messages if "diagnostic" in message])
            if errors:
                return Plan(errors, None)
            shown = self.run(folder, "show", "-json", "plan")
            if planned.returncode or shown.returncode:
                raise CrashError(planned.stderr + shown.stderr)
            return Plan([], parse(shown.stdout))

    def run(self, folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
        # No HOME: neither the user's CLI configuration nor their credentials are in reach.
        environment = {"PATH": os.environ["PATH"], "CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.devnull}
        return run([*LOOPBACK_ONLY, self.binary, *arguments], folder, environment)


@dataclass(frozen=True)
class Planscope:
    binary: str
    terraform_version: str

    def plan(self, files: Files) -> Plan:
        with folder_of(files) as folder:
            planned = run([self.binary, "plan", ".", "--terraform", self.terraform_version, "--json"], folder, {})
        if not planned.stdout.startswith("{"):
            raise CrashError(planned.stderr)
        document = parse(planned.stdout)
        errors = errors_of(document.get("diagnostics", []))
        return Plan(errors, None if errors else document)


def run(command: list[str], folder: Path, environment: dict[str, str]) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired as timeout:
        raise CrashError(str(timeout)) from timeout


def parse(text: str) -> Json:
    """Numbers keep every digit."""
    return json.loads(text, parse_float=Decimal, parse_int=Decimal)


def errors_of(diagnostics: list[Json]) -> list[Error]:
    errors = set()
    for diagnostic in diagnostics:
        if diagnostic["severity"] == "error":
            place = diagnostic.get("range") or {"filename": "", "start": {"line": 0}}
            errors.add(
                Error(place["filename"], int(place["start"]["line"]), diagnostic["summary"], diagnostic["detail"])
            )
    return sorted(errors)


@contextmanager
def folder_of(files: Files) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="planscope-differential-") as name:
        for path, text in files.items():
            file = Path(name, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode())
        yield Path(name)
