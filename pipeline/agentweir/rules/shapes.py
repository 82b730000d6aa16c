"""ATR's span shapes: a kind, and predicates on attributes."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator


class Predicate(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid", frozen=True)

    among: list[Any] | None = Field(None, alias="in")
    not_in: list[Any] | None = None
    equals: Any = None
    not_equals: Any = None
    exists: bool | None = None
    regex: str | None = None
    """Minds case, as in ATR's engine, unless it opens with (?i)."""

    @model_validator(mode="before")
    @classmethod
    def _from_literal(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"equals": data}

    @field_validator("regex")
    @classmethod
    def _is_regex(cls, source: str) -> str:
        from agentweir.patterns.parser import PatternError, parse  # Not needed for cached rules.

        try:
            parse(source)
        except PatternError as error:
            raise ValueError(str(error)) from None
        return source


class Shape(BaseModel):
    """A test on a span or event.

    Attributes may stand beside the kind, as in a filter, or under ``attributes``.
    """

    model_config = ConfigDict(defer_build=True, extra="forbid", frozen=True)

    attributes: dict[str, Predicate] = {}

    @model_validator(mode="before")
    @classmethod
    def _flatten(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not isinstance(data.get("attributes", {}), dict):
            return data
        if unknown := {"any_of", "one_of", "one_of_shapes"} & data.keys():
            raise ValueError(f"{min(unknown)} is not allowed here")
        flat = {k: v for k, v in data.items() if k not in ("attributes", "within_trace")}
        return {"attributes": flat | data.get("attributes", {})}


def _alternatives(data: Any) -> Any:
    return data["one_of_shapes"] if isinstance(data, dict) and "one_of_shapes" in data else [data]


Shapes = Annotated[list[Shape], BeforeValidator(_alternatives), Field(min_length=1)]
