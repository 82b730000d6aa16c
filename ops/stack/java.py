"""Runs a Java server from the jars that a POM names."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from agentweir.base.paths import cache_folder
from ops.stack.service import MissingToolError, StackError

_OLDEST_JAVA = 17
_SMALL_JVM = ["-Xms64m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]


def java_command(name: str, pom: Path) -> list[str]:
    """All but the main class and its arguments."""
    options = [*_SMALL_JVM, "-Djava.net.preferIPv4Stack=true"]
    return [_java(name), *options, "-cp", f"{_jars(name, pom)}/*"]


def run_tool(command: list[str], folder: Path, failure: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise StackError(f"{failure}:\n{(done.stdout + done.stderr).strip()[-2000:]}")


def _java(name: str) -> str:
    if java := shutil.which("java"):
        banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
        version = re.search(r'version "(\d+)', banner)
        if version and int(version[1]) >= _OLDEST_JAVA:
            return java
    raise MissingToolError(f"{name} needs Java {_OLDEST_JAVA} or later.")


def _jars(name: str, pom: Path) -> Path:
    jars = cache_folder() / name.lower() / hashlib.sha256(pom.read_bytes()).hexdigest()[:16]
    if jars.is_dir():
        return jars.resolve()
    maven = shutil.which("mvn")
    if maven is None:
        raise MissingToolError(f"Fetching {name} needs Maven (mvn).")
    print(f"Fetching Apache {name} with Maven (once) ...", file=sys.stderr)
    jars.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=jars.parent) as scratch:
        fetched = Path(scratch, "jars").resolve()
        goal = ["dependency:copy-dependencies", f"-DoutputDirectory={fetched}"]
        run_tool([maven, "-B", "-q", "-f", str(pom), *goal], fetched.parent, "Maven failed")
        try:
            fetched.rename(jars)
        except OSError:
            if not jars.is_dir():  # Otherwise another process was faster.
                raise
    return jars.resolve()
