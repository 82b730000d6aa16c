"""From settings to a judge. A judge's libraries are imported only once it is named."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from agentweir.base.errors import AgentweirError, needing_extra
from agentweir.detect.candidates.model import JudgePolicy
from agentweir.settings import Settings

if TYPE_CHECKING:
    from yarl import URL

    from agentweir.judge.interface import Judge

ONNX = "onnx"
_PLUGIN = re.compile(r"([a-z][\w-]*)\+(?=\w+://)")
"""``NAME+URL`` names an entry point, which takes the URL and the settings and returns a judge."""


def judge_address(settings: Settings) -> str:
    """The value of ``judge``, which may hold a password. Empty if there is no judge."""
    address = settings.judge.get_secret_value().strip() if settings.judge else ""
    word = address.lower()
    return "" if word == "off" else word if word == ONNX else address


def judge_policy(settings: Settings) -> JudgePolicy | None:
    if not (address := judge_address(settings)):
        return None
    reads_prompts = address != ONNX and not _PLUGIN.match(address)
    return JudgePolicy(settings.judge_sample, settings.judge_min_score, reads_prompts)


def build_judge(settings: Settings) -> Judge | None:
    """Checks the settings, and neither connects nor loads a model."""
    if not (address := judge_address(settings)):
        return None
    if address == ONNX:
        return _classifier(settings)
    if plugin := _PLUGIN.match(address):
        return _from_plugin(plugin[1], _allowed_url(address[plugin.end() :], settings), settings)
    from agentweir.judge.chat import ChatJudge

    return ChatJudge(_allowed_url(address, settings), settings)


def _allowed_url(address: str, settings: Settings) -> URL:
    from agentweir.judge.endpoint import is_remote, parse_url

    url = parse_url(address, settings)
    if settings.evidence == "references" and is_remote(url) and not settings.judge_allow_remote:
        raise AgentweirError(
            f"judge: under `evidence: references`, nothing goes to {url.host} "
            "unless judge_allow_remote is true"
        )
    return url


def _from_plugin(name: str, url: URL, settings: Settings) -> Judge:
    from importlib.metadata import entry_points

    plugins = entry_points(group="agentweir.judges")
    if name not in plugins.names:
        installed = ", ".join(sorted(plugins.names)) or "none"
        raise AgentweirError(f"judge: no plug-in is named {name}. Installed are: {installed}")
    judge: Judge = plugins[name].load()(url, settings)
    return judge


def _classifier(settings: Settings) -> Judge:
    if not settings.judge_model or len(settings.judge_model) > 1:
        raise AgentweirError("judge_model: name one folder, or one model on the hub")
    with needing_extra("onnx"):
        from agentweir.judge.classifier import ClassifierJudge
    return ClassifierJudge(settings.judge_model[0], settings.judge_labels or ())
