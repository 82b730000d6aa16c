"""The part of a rule that belongs to one detection method, such as ``detection.behavioral``."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from pydantic import BaseModel, ConfigDict

from agentweir.rules.shapes import Shape


class MethodSection(BaseModel):
    """What a rule says to its method, in place of ``conditions``."""

    model_config = ConfigDict(
        defer_build=True, extra="forbid", frozen=True, coerce_numbers_to_str=True
    )

    def refusal_of(self, condition: str) -> str:
        """Why the method cannot honour this ``detection.condition``. Empty if it can."""
        return ""


class StatefulSection(MethodSection):
    """The section of a method that keeps state from one event to the next."""

    def shapes(self) -> Iterator[Shape]:
        """Every span shape that the section holds, so that their regexes are compiled together."""
        return iter(())


SECTIONS: dict[str, type[MethodSection]] = {}
"""By the name of the method."""

T = TypeVar("T", bound=type[MethodSection])


def section_of(method: str) -> Callable[[T], T]:
    """Declares the decorated class to be the section of rules with this ``detection.method``."""

    def declare(section: T) -> T:
        SECTIONS[method] = section
        return section

    return declare
