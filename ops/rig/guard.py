"""A guard as a process on loopback, and a client that plays an agent."""

import http.client
import json
import re
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from ops.rig.rig import RigError, environment

_GIVE_UP_SECONDS = 180


class GuardProcess:
    """Keeps all its files in the folder, so that another with the same folder is a restart."""

    def __init__(self, folder: Path, *options: object, **settings: object) -> None:
        folder.mkdir(exist_ok=True)
        self._log = folder / f"log-{time.time_ns()}"
        variables = environment() | {f"XDG_{k}_HOME": str(folder / k) for k in ("DATA", "CONFIG")}
        variables |= {f"AGENTWEIR_{name.upper()}": str(value) for name, value in settings.items()}
        command = [sys.executable, "-m", "agentweir", "guard", "--port", "0", *map(str, options)]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(command, env=variables, cwd=folder, stderr=log)
        deadline = time.monotonic() + _GIVE_UP_SECONDS
        while not (announced := re.search(r"the guard is at http://[\d.]+:(\d+)", self.log)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RigError(f"the guard did not start:\n{self.log[-4000:]}")
            time.sleep(0.05)
        self.port = int(announced[1])

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=_GIVE_UP_SECONDS)

    def post(
        self, payload: object, agent: str = "claude-code", headers: Mapping[str, str] = {}
    ) -> tuple[int, Any]:
        """The status and the answer. ``agent`` may be a whole path."""
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        path = agent if agent.startswith("/") else f"/v1/hooks/{agent}"
        connection = self.connect()
        try:
            connection.request("POST", path, body, {"Content-Type": "application/json", **headers})
            answer = connection.getresponse()
            return answer.status, json.loads(answer.read())
        finally:
            connection.close()

    def stop(self) -> int:
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(_GIVE_UP_SECONDS)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
