"""Runs a command of this checkout and of an earlier release, which it builds from git."""

import io
import resource
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ops.rig.rig import environment

from benchmarks.corpus import CHECKOUT
from benchmarks.engines import OUTPUT

RELEASE = "6581e1b"


class Run(NamedTuple):
    seconds: float
    """Of CPU time, start-up included."""
    output: bytes


class Pair(NamedTuple):
    """CPU seconds."""

    now: float
    release: float


def run(arguments: Sequence[object], *, of_release: bool = False, **settings: str) -> Run:
    """Runs ``agentweir`` with these arguments, away from the user's own settings."""
    variables = environment() | {f"AGENTWEIR_{name.upper()}": v for name, v in settings.items()}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    if of_release:
        variables["PYTHONPATH"] = str(_built_release())
    command = [sys.executable, "-m", "agentweir", *map(str, arguments)]
    with tempfile.TemporaryDirectory() as empty:
        before = _children_seconds()
        finished = subprocess.run(command, env=variables, cwd=empty, capture_output=True)
        seconds = _children_seconds() - before
    if finished.returncode not in (0, 1) or b"Traceback" in finished.stderr:
        raise RuntimeError(f"{arguments[0]} failed: {finished.stderr.decode(errors='replace')}")
    return Run(seconds, finished.stdout)


def compare(arguments: Sequence[object], rounds: int) -> Pair:
    """The round with the median ratio. The two take turns, after a round that fills the caches."""
    pairs = [
        Pair(run(arguments).seconds, run(arguments, of_release=True).seconds)
        for _ in range(rounds + 1)
    ]
    by_ratio = {pair.now / pair.release: pair for pair in pairs[1:]}
    return by_ratio[statistics.median_low(by_ratio)]


@cache
def _built_release() -> Path:
    """Its package. It runs on this checkout's libraries, so that only our own code differs."""
    folder = OUTPUT / f"release-{RELEASE}"
    if not (folder / "agentweir").exists():
        archive = subprocess.run(["git", "archive", RELEASE], cwd=CHECKOUT, capture_output=True)
        if archive.returncode:
            raise SystemExit(f"This clone lacks release {RELEASE}: run `git fetch --unshallow`.")
        with tempfile.TemporaryDirectory() as source:
            with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
                files.extractall(source, filter="data")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
            subprocess.run([*pip, "--no-deps", "--target", folder, source], check=True)
    return folder


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
