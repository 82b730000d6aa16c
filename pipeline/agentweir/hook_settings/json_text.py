"""Edits JSON as text, so that the rest of a file keeps its layout and comments."""

import json
import re
from typing import Any, NamedTuple

JsonPlace = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|(//[^\r\n]*|/\*[\s\S]*?\*/)')
_TOKEN = re.compile(r"[^\s,:]")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


class JsonText:
    """Raises ``JSONDecodeError``, which has the place, for text that it cannot edit."""

    def __init__(self, text: str, *, allows_comments: bool) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._read(text)
        if not allows_comments and (comments := _comments(text)):
            raise json.JSONDecodeError("This agent allows no comments", text, comments[0].start())
        indented = re.search(r'^([ \t]+)"', self._bare, re.M)
        self._indent = indented[1] if indented else "  "

    def line_of(self, place: JsonPlace) -> int:
        return self.text.count("\n", 0, self._find(place).start) + 1

    def error_at(self, place: JsonPlace, message: str) -> json.JSONDecodeError:
        return json.JSONDecodeError(message, self.text, self._find(place).value_start)

    def replace(self, place: JsonPlace, value: object) -> None:
        old = self._find(place)
        self._splice(old.value_start, old.end, self._laid_out(value, len(place)))

    def add(self, place: JsonPlace, value: object, key: str | None = None) -> None:
        """Adds a last member to the object or array at this place."""
        parent = self._find(place)
        members = self._members(parent)
        added = self._break(len(place) + 1) + (f"{json.dumps(key)}: " if key else "")
        added += self._laid_out(value, len(place) + 1)
        end = len(self.text[: parent.end - 1].rstrip())
        if "\n" not in self.text[end : parent.end]:
            added += self._break(len(place))
        last = members[-1].end if members else end
        comma = "," if members else ""
        self._read(self.text[:last] + comma + self.text[last:end] + added + self.text[end:])

    def remove(self, place: JsonPlace) -> None:
        old, members = self._find(place), self._members(self._find(place[:-1]))
        start, end = old.start, old.end
        if old != members[-1]:
            end = self._bare.index(",", end) + 1
        elif len(members) > 1:
            start = self._bare.rindex(",", 0, start)
        # The space before it goes too, unless that ends a comment.
        before = len(self.text[:start].rstrip())
        self._splice(start if self._bare[before - 1] == " " else before, end, "")

    def _read(self, text: str) -> None:
        self.text = text
        # With spaces for comments, every offset stays the same.
        self._bare = _STRING_OR_COMMENT.sub(
            lambda found: re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0], text
        )
        self.value: Any = json.loads(self._bare)

    def _splice(self, start: int, end: int, new: str) -> None:
        """The comments in the old text stay."""
        kept = "".join(f" {found[0]}{self._newline}" for found in _comments(self.text[start:end]))
        self._read(self.text[:start] + kept + new + self.text[end:])

    def _break(self, depth: int) -> str:
        return self._newline + self._indent * depth

    def _laid_out(self, value: object, depth: int) -> str:
        return json.dumps(value, indent=self._indent).replace("\n", self._break(depth))

    def _find(self, place: JsonPlace) -> _Member:
        start = self._next_token(0)
        found = _Member("", start, start, len(self._bare.rstrip()))
        for key in place:
            found, *others = (member for member in self._members(found) if member.key == key)
            if others:
                raise json.JSONDecodeError(f'"{key}" is there twice', self.text, others[0].start)
        return found

    def _members(self, parent: _Member) -> list[_Member]:
        members: list[_Member] = []
        end = parent.value_start + 1
        while (start := self._next_token(end)) < parent.end - 1:
            key, value_start = len(members), start
            if self._bare[parent.value_start] == "{":
                key, end = _DECODER.raw_decode(self._bare, start)
                value_start = self._next_token(end)
            _, end = _DECODER.raw_decode(self._bare, value_start)
            members.append(_Member(key, start, value_start, end))
        return members

    def _next_token(self, start: int) -> int:
        return next(_TOKEN.finditer(self._bare, start)).start()


def _comments(text: str) -> list[re.Match[str]]:
    return [found for found in _STRING_OR_COMMENT.finditer(text) if found[1]]
