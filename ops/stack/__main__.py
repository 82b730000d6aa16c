"""``python -m ops.stack up|down``, which ``make stack`` and ``make stack-down`` run."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from ops.stack import ClickHouse, Kafka, Service, StackError
from ops.stack.service import LOOPBACK, write_private


def services_in(folder: Path) -> dict[str, Service]:
    return {
        "AGENTWEIR_KAFKA": Kafka(folder / "kafka", lasting=True),
        "AGENTWEIR_CLICKHOUSE": ClickHouse(folder / "clickhouse", lasting=True),
    }


def up(folder: Path) -> None:
    exports = []
    for variable, service in services_in(folder).items():
        value = os.environ.get(variable)
        # A shell that has sourced the env file names this stack, not a server of the user's.
        if value and not (service.has_run and value == service.setting):
            print(f"{service.name}: using the one that {variable} names")
        else:
            value = service.start().setting
            print(f"{service.name}: running on {LOOPBACK}:{service.ports[0]}")
        exports.append(f"export {variable}={shlex.quote(value)}\n")
    folder.mkdir(parents=True, exist_ok=True)
    write_private(folder / "env", "".join(exports))
    print(f"Point this shell at them with: . {shlex.quote(str(folder / 'env'))}")


def down(folder: Path) -> None:
    for service in services_in(folder).values():
        was_running = service.pid is not None
        service.stop()
        print(f"{service.name}: {'stopped' if was_running else 'not running'}")
    (folder / "env").unlink(missing_ok=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m ops.stack", description="Kafka and ClickHouse on loopback."
    )
    parser.add_argument("action", choices=["up", "down"])
    parser.add_argument("--folder", type=Path, default=Path(".stack"), help="default: .stack")
    arguments = parser.parse_args()
    try:
        (up if arguments.action == "up" else down)(arguments.folder)
    except StackError as error:
        sys.exit(f"stack: {error}")


if __name__ == "__main__":
    main()
