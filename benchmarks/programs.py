"""Runs the commands of this checkout, or of another revision, which it builds from git."""

import io
import resource
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from ops.rig.rig import environment

from benchmarks.corpus import CHECKOUT
from benchmarks.engines import OUTPUT


class Run(NamedTuple):
    seconds: float
    """Of CPU time, start-up included."""
    output: bytes


class Program(NamedTuple):
    name: str = "This checkout"
    packages: Path | None = None
    """Where another revision is installed, with the libraries that it pins."""

    @classmethod
    def of(cls, revision: str) -> Self:
        commit = _git(
            "rev-parse", "--short", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
        name = commit.decode().strip()
        if not (folder := OUTPUT / f"revision-{name}").exists():
            _install(name, folder)
        return cls(name, folder)

    @property
    def variables(self) -> dict[str, str]:
        """What makes Python run this program."""
        return {"PYTHONPATH": str(self.packages)} if self.packages else {}

    def environment(self, **settings: str) -> dict[str, str]:
        """Has none of the user's own settings."""
        variables = environment() | {f"AGENTWEIR_{name.upper()}": v for name, v in settings.items()}
        variables.pop("PYTHONDONTWRITEBYTECODE", None)
        return variables | self.variables

    def run(self, arguments: Sequence[object], given: bytes = b"", **settings: str) -> Run:
        """Runs ``agentweir`` with these arguments, and with ``given`` on its standard input."""
        return self.run_python(["-m", "agentweir", *arguments], given, **settings)

    def run_python(self, arguments: Sequence[object], given: bytes = b"", **settings: str) -> Run:
        command, variables = [sys.executable, *map(str, arguments)], self.environment(**settings)
        with tempfile.TemporaryDirectory() as empty:
            before = _children_seconds()
            ended = subprocess.run(
                command, input=given, env=variables, cwd=empty, capture_output=True
            )
            seconds = _children_seconds() - before
        # `scan` exits with 2 for a record that is past a limit.
        has_failed = b"Traceback" in ended.stderr or b"\nagentweir: " in b"\n" + ended.stderr
        if ended.returncode not in (0, 1, 2) or has_failed or b"Usage:" in ended.stderr:
            raise SystemExit(f"{self.name} failed: {ended.stderr.decode(errors='replace')}")
        return Run(seconds, ended.stdout)


THIS = Program()


def _install(commit: str, folder: Path) -> None:
    OUTPUT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=OUTPUT) as temporary:
        source, target = Path(temporary, "source"), Path(temporary, "target")
        with tarfile.open(fileobj=io.BytesIO(_git("archive", commit))) as files:
            files.extractall(source, filter="data")
        install = [str(CHECKOUT / "ops/uv.sh"), "pip", "install", "--python", sys.executable]
        pinned = ["--compile-bytecode", "-c", "constraints.txt"]
        subprocess.run([*install, *pinned, "--target", str(target), "."], cwd=source, check=True)
        target.rename(folder)


def _git(*arguments: str) -> bytes:
    ended = subprocess.run(["git", *arguments], cwd=CHECKOUT, capture_output=True)
    if ended.returncode:
        raise SystemExit("This clone lacks that revision. Try `git fetch --unshallow`.")
    return ended.stdout


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
