"""Ollama, as a real OpenAI-compatible server for tests and benchmarks of the judge."""

import shutil
import sys
import tempfile
import urllib.request
from pathlib import Path

from agentweir.base.paths import cache_folder
from ops.stack.java import run_tool
from ops.stack.service import LOOPBACK, MissingToolError, Service

_VERSION = "0.24.0"


class Ollama(Service):
    name = "Ollama"
    usual_ports = (11434,)

    @property
    def setting(self) -> str:
        return f"http://{LOOPBACK}:{self.ports[0]}/v1"

    def add_model(self, name: str, weights: Path) -> None:
        """Serves a folder of safetensors under this name."""
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            # A hub's cache holds links, which Ollama does not follow out of the folder.
            shutil.copytree(weights, Path(scratch, "model"))
            Path(scratch, "Modelfile").write_text("FROM ./model\n")
            run_tool([*self._command(), "create", name], Path(scratch), "Ollama refused the model")

    def _prepare(self) -> list[str]:
        link = self.folder / "ollama"
        link.unlink(missing_ok=True)
        link.symlink_to(_program())
        return [*self._command(), "serve"]

    def _command(self) -> list[str]:
        address = f"OLLAMA_HOST={LOOPBACK}:{self.ports[0]}"
        variables = [f"HOME={self.folder}", address, "OLLAMA_NO_CLOUD=1"]
        return ["env", *variables, str(self.folder / "ollama")]

    def _is_ready(self) -> bool:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(f"{self.setting}/models", timeout=2):
                return True
        except OSError:
            return False


def _program() -> Path:
    if installed := shutil.which("ollama"):
        return Path(installed)
    prefix = cache_folder().resolve() / "ollama" / _VERSION
    if not (prefix / "bin/ollama").exists():
        if not (micromamba := shutil.which("micromamba")):
            raise MissingToolError("This needs ollama, or micromamba to fetch it.")
        print("Fetching Ollama from conda-forge (once) ...", file=sys.stderr)
        prefix.parent.mkdir(parents=True, exist_ok=True)
        create = [micromamba, "create", "--yes", "--quiet", "--prefix", str(prefix)]
        package = ["--override-channels", "--channel", "conda-forge", f"ollama={_VERSION}=cpu*"]
        run_tool([*create, *package], prefix.parent, "micromamba failed")
    return prefix / "bin/ollama"
