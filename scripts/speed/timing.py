"""The time and memory of whole processes, and the peers to compare with."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from differential.programs import LOOPBACK_ONLY

LAB = Path(os.environ.get("PLANSCOPE_LAB", Path.home() / ".cache/planscope-lab"))
ENVIRONMENT = {"PATH": os.environ["PATH"], "CHECKPOINT_DISABLE": "1", "TF_CLI_CONFIG_FILE": os.devnull}


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def measure(folder: Path, *command: str | Path, runs: int = 9) -> Cost:
    """The median time and the largest memory. A command that fails is not worth timing."""
    times, memory = [], 0
    for _ in range(runs):
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - start)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        memory = max(memory, usage.ru_maxrss)
    return Cost(statistics.median(times), memory / 1024)


def measure_peer(folder: Path, *command: str | Path, runs: int = 3) -> float:
    """With no network but loopback. The time that setting that up takes is left out."""
    overhead = measure(folder, *LOOPBACK_ONLY, "true").seconds
    return measure(folder, *LOOPBACK_ONLY, *command, runs=runs).seconds - overhead


def installed(name: str, package: str) -> Path:
    """The prefix of a package of conda-forge, such as `terraform=1.15.5`."""
    prefix = LAB / f"{name}-{package.partition('=')[2]}"
    if not prefix.exists():
        subprocess.run(["micromamba", "create", "-qy", "--no-deps", "-c", "conda-forge", "-p", prefix, package], check=True)
    return prefix
