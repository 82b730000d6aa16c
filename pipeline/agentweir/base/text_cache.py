"""Caches the results of slow work on texts, in bounded memory."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar, TypeVarTuple
from weakref import WeakSet

Value = TypeVar("Value")
Given = TypeVarTuple("Given")

_COST_OF_AN_ENTRY = 1_000
_SHARE_OF_THE_LARGEST = 16


class TextCache(Generic[Value]):
    """Holds texts of about ``characters`` in all. When it is full, it starts anew."""

    def __init__(self, characters: int) -> None:
        self.values: dict[Hashable, Value] = {}
        self.longest = characters // _SHARE_OF_THE_LARGEST
        """A text of this length or more is not kept."""
        self._room = self._capacity = characters
        _caches.add(self)

    def of(
        self, key: Hashable, length: int, make: Callable[[*Given], Value], *given: *Given
    ) -> Value:
        """The value that ``make`` gave for this key, whose texts have this length."""
        if length >= self.longest:
            return make(*given)
        if (value := self.values.get(key)) is None:
            value = self.keep(key, make(*given), length)
        return value

    def keep(self, key: Hashable, value: Value, length: int, copies: int = 1) -> Value:
        if self._room < 0:
            self.clear()
        self.values[key] = value
        self._room -= (length + _COST_OF_AN_ENTRY) * copies
        return value

    def clear(self) -> None:
        self.values.clear()
        self._room = self._capacity


_caches: WeakSet[TextCache[Any]] = WeakSet()


def clear_text_caches() -> None:
    for cache in list(_caches):
        cache.clear()
