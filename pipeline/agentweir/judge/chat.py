"""A language model behind an OpenAI-compatible server, as a judge."""

import json
from typing import Any

from yarl import URL

from agentweir.events.json_values import as_object
from agentweir.judge.endpoint import JudgeEndpoint
from agentweir.judge.interface import BadReplyError, Judge, JudgeVerdict, RefusedError
from agentweir.judge.prompts import messages_for, verdict_in
from agentweir.rules.questions import Question
from agentweir.settings import Settings

_PATH = "/chat/completions"
_MOST_TOKENS = 400
_LONGEST_STRING = 300
_TEMPERATURE_OF_REPEATS = 0.7
_USAGE = {"prompt_tokens": "input", "completion_tokens": "output"}


class ChatJudge(Judge):
    varies = True

    def __init__(self, url: URL, settings: Settings) -> None:
        self._models = settings.judge_model or [""]
        super().__init__(", ".join(settings.judge_model or [f"{url.host}:{url.port}"]))
        path = url.path.rstrip("/").removesuffix(_PATH) if url.path.strip("/") else "/v1"
        self._endpoint = JudgeEndpoint(url.with_path(path + _PATH, keep_query=True), settings)
        self._options = settings.judge_options
        self._takes_controls: dict[str, bool] = {}
        """Whether each model that has answered takes a schema, a temperature and a limit."""

    async def close(self) -> None:
        await self._endpoint.close()

    async def ask(self, question: Question, text: str, vote: int = 0) -> JudgeVerdict:
        repeat, turn = divmod(vote, len(self._models))
        model = self._models[turn]
        request = {"model": model or None, "messages": messages_for(question, text)}
        schema = {"name": "verdict", "schema": _with_short_strings(json.loads(question.schema))}
        controls = {
            "response_format": {"type": "json_schema", "json_schema": schema},
            "temperature": _TEMPERATURE_OF_REPEATS if repeat else 0,
            "max_tokens": _MOST_TOKENS,
        }
        takes_controls = self._takes_controls.get(model, True)
        try:
            answer = await self._post(request | controls if takes_controls else request)
        except RefusedError:
            if model in self._takes_controls:
                raise
            # Some hosted models refuse one of the controls. The reply is checked all the same.
            answer, takes_controls = await self._post(request), False
        self._takes_controls.setdefault(model, takes_controls)
        return verdict_in(_content(answer), question, model or self.name)

    async def _post(self, request: dict[str, Any]) -> dict[str, Any]:
        body = {key: value for key, value in (request | self._options).items() if value is not None}
        answer = as_object(await self._endpoint.post(body))
        for key, direction in _USAGE.items():
            if type(tokens := as_object(answer.get("usage")).get(key)) is int and tokens > 0:
                self.tokens[direction] += tokens
        return answer


def _with_short_strings(schema: dict[str, Any]) -> dict[str, Any]:
    """A server that enforces this keeps a small model from rambling until it is cut off."""
    for kind in as_object(schema.get("properties")).values():
        if kind == {"type": "string"}:
            kind["maxLength"] = _LONGEST_STRING
    return schema


def _content(answer: dict[str, Any]) -> str:
    choices = answer.get("choices")
    choice = as_object(choices[0] if isinstance(choices, list) and choices else None)
    message = as_object(choice.get("message"))
    if message.get("refusal") or choice.get("finish_reason") == "content_filter":
        raise RefusedError("it declined to answer")
    if choice.get("finish_reason") == "length":
        raise BadReplyError("its reply was cut off; raise max_tokens in judge_options")
    if not isinstance(content := message.get("content"), str):
        raise BadReplyError("its server's answer is no chat completion")
    return content
