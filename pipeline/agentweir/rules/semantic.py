"""Reads ``detection.semantic``, as section 6 of ATR's method extensions 1.1 defines it."""

import json
import re
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from agentweir.rules.questions import (
    CACHE_SECONDS,
    INPUT_BLOCK,
    MOST_VOTES,
    PLACEHOLDER,
    USUAL_SCHEMA,
    Question,
    Semantic,
    schema_of,
)

_PLACEHOLDER = re.compile(r"\{\{\s*input\s*\}\}")
_TYPES = ("string", "number", "integer", "boolean", "array", "object")
_CLASSIFIER_CLASS = "llama-prompt-guard"


class SemanticError(ValueError):
    """The section cannot be put to a judge."""


class _Consensus(BaseModel):
    model_config = ConfigDict(defer_build=True)

    n: int = Field(1, ge=1, le=MOST_VOTES)
    agreement: float = Field(1, gt=0, le=1)


class SemanticDocument(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)

    prompt_template: str = Field(pattern=r"\S", max_length=20_000)
    threshold: float = Field(ge=0, le=1)
    output_schema: dict[str, Any] = {}
    judge_model_class: str = ""
    judge_prompt_hash: str = ""
    cache_ttl: int = Field(CACHE_SECONDS, ge=0, le=365 * 86_400)
    fallback_method: Literal["pattern", "none"] = "none"
    consensus: _Consensus = _Consensus.model_construct()
    candidates: Literal["sample", "suspect_passages"] = "sample"

    @field_validator("output_schema")
    @classmethod
    def _is_a_schema(cls, written: dict[str, Any]) -> dict[str, Any]:
        if not _is_shorthand(written):
            import jsonschema  # Slow to import, and ATR's own rules all use the shorthand.

            try:
                jsonschema.Draft202012Validator.check_schema(_in_full(written))
            except jsonschema.SchemaError as error:
                raise ValueError(f"it is no JSON Schema: {error.message}") from None
        return written


def read_semantic(written: Mapping[str, Any]) -> Semantic:
    """Raises SemanticError, which names the key that is wrong."""
    try:
        section = SemanticDocument.model_validate(
            {key: value for key, value in written.items() if value is not None}
        )
    except ValidationError as invalid:
        error = invalid.errors()[0]
        key = ".".join(map(str, error["loc"]))
        cause = error["msg"].removeprefix("Value error, ")
        raise SemanticError(f"detection.semantic.{key}: {cause}") from None
    template, places = _PLACEHOLDER.subn(PLACEHOLDER, section.prompt_template)
    reads_passages = section.candidates == "suspect_passages"
    question = Question(
        template if places else template + "\n" + INPUT_BLOCK,
        section.threshold,
        _schema(section.output_schema),
        section.cache_ttl,
        section.consensus.n,
        section.consensus.agreement,
    )
    return Semantic(
        question,
        has_fallback=section.fallback_method == "pattern",
        reads_passages=reads_passages,
        suits_classifier=reads_passages or section.judge_model_class == _CLASSIFIER_CLASS,
    )


def _is_shorthand(schema: Mapping[str, Any]) -> bool:
    """Whether it only gives each key's type, as in ``{category: string, confidence: number}``."""
    return [*schema] != ["type"] and all(kind in _TYPES for kind in schema.values())


def _in_full(schema: Mapping[str, Any]) -> dict[str, Any]:
    """The schema of the whole reply, where a rule gives only those of its keys."""
    if "confidence" not in schema:
        return dict(schema)
    keys = {key: {"type": kind} if type(kind) is str else kind for key, kind in schema.items()}
    return {"type": "object", "properties": keys, "required": [*keys]}


def _schema(written: Mapping[str, Any]) -> str:
    if not written:
        return USUAL_SCHEMA
    return schema_of(written) if _is_shorthand(written) else json.dumps(_in_full(written))
