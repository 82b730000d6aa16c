"""The entry point behind ``judge: private+URL``. It loads without the extra."""

from yarl import URL

from agentweir.base.errors import needing_extra
from agentweir.judge.interface import Judge
from agentweir.settings import Settings


def open_judge(url: URL, settings: Settings) -> Judge:
    with needing_extra("private-judge"):
        from agentweir.private_judge.client import PrivateJudge
    return PrivateJudge(url, settings)
