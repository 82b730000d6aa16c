"""``make test-wheel``: installs a wheel where no compiler is, and scans an example with it."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from agentweir.base.cache import Cache
from agentweir.base.paths import cache_folder
from agentweir.repository.sources import pulled_pack

CHECKOUT = Path(__file__).resolve().parent.parent
PLACES_IN_WHEEL = {
    "pipeline/agentweir": "agentweir",
    "rules": "agentweir/shipped/rules",
    "schemas": "agentweir/shipped/schemas",
}
ATTACKED_EVENT = "support-08"
ALERTS_FOUND = 1  # The exit code of `scan`.


def require(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"check_wheel: {otherwise}")


def run(*command: str | Path, cwd: Path, env: dict[str, str], exit_code: int = 0) -> str:
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    require(done.returncode == exit_code, f"{command} exited {done.returncode}:\n{done.stderr}")
    return done.stdout


def check_contents(wheel: Path) -> None:
    """The wheel holds each file of the package, the rules and the schemas."""
    require("-abi3-manylinux" in wheel.name, f"{wheel.name} is no abi3 manylinux wheel")
    with zipfile.ZipFile(wheel) as archive:
        held = set(archive.namelist())
    for folder, place in PLACES_IN_WHEEL.items():
        wanted = {
            f"{place}/{path.relative_to(CHECKOUT / folder)}"
            for path in (CHECKOUT / folder).rglob("[!.]*")
            if path.is_file() and "__pycache__" not in path.parts
        }
        require(wanted, f"the checkout has no {folder}")
        require(wanted <= held, f"the wheel lacks {sorted(wanted - held)}")


def install(wheel: Path, home: Path) -> dict[str, str]:
    """Installs into a new environment, and returns variables whose PATH holds little else."""
    venv.create(home / "venv", symlinks=True)
    tools = home / "tools"
    tools.mkdir()
    for name in ("dirname", "head", "sed"):  # For uv.sh.
        (tools / name).symlink_to(shutil.which(name) or name)
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("AGENTWEIR_", "PYTHON"))}
    env = inherited | {
        "PATH": f"{home / 'venv/bin'}:{tools}",
        "CC": "no-compiler",
        "AGENTWEIR_CACHE": str(home / "cache"),
        "XDG_DATA_HOME": str(home / "data"),
    }
    options = ["--python", str(home / "venv/bin/python"), "-c", str(CHECKOUT / "constraints.txt")]
    pip_install = [str(CHECKOUT / "ops/uv.sh"), "pip", "install", *options]
    run(*pip_install, "--only-binary", ":all:", wheel, cwd=home, env=env)
    return env


def check_use(home: Path, env: dict[str, str]) -> None:
    """A new rules repository loads, and the shipped rules find the example's attack."""
    # Without npm and git nothing can be pulled, so the pack is copied. It is compiled afresh.
    pack = pulled_pack()
    shutil.copytree(pack, home / "cache" / pack.relative_to(cache_folder()))
    log = shutil.copy(CHECKOUT / "examples/support-agent.jsonl", home)
    run("agentweir", "rules", "init", "team-rules", cwd=home, env=env)
    for rules in ([], ["--rules", "team-rules"]):
        scan = ["agentweir", "scan", log, "--format", "json", *rules]
        lines = run(*scan, cwd=home, env=env, exit_code=ALERTS_FOUND).splitlines()
        flagged = {json.loads(line)["event_id"] for line in lines}
        require(ATTACKED_EVENT in flagged, f"{scan} gave no alert on {ATTACKED_EVENT}")

    os.environ["AGENTWEIR_CACHE"] = env["AGENTWEIR_CACHE"]
    keys = Cache("compiled", keep=1).recent_keys()
    require(keys, "the wheel and the checkout derive different cache keys from the same code")


def main() -> None:
    wheel = Path(sys.argv[1]).resolve()
    check_contents(wheel)
    with tempfile.TemporaryDirectory() as folder:
        check_use(Path(folder), install(wheel, Path(folder)))
    print(f"{wheel.name} installs and scans without a compiler")


if __name__ == "__main__":
    main()
