"""Finds the matches that an exception's ``text`` leaves in one text of an event.

A text that is JSON holds many strings, and a condition reports only its first match among them.
So the condition is tried again, without the strings in which the exception is found.
"""

from collections.abc import Iterable, Sequence

from agentweir.patterns.json_strings import MAX_LAYERS, Literal, is_json, literals
from agentweir.patterns.many_strings import count_matches, search_strings, strings_matching
from agentweir.patterns.search import PatternMatches, Selection
from agentweir.patterns.text import Span, Text


class ExcusedText:
    """A text in which exceptions are found, split into what they excuse and the rest.

    A *document* is JSON: the text itself, or a string within it.
    """

    def __init__(self, text: str, exceptions: Sequence[Selection]) -> None:
        documents = _documents(text)
        inside = [literal for own in documents.values() for literal in own]
        excused = strings_matching(list({text, *(literal.value for literal in inside)}), exceptions)
        self._excused = [string for string in excused if string not in documents]
        self._fragments: dict[str, list[str]] = {}
        """Of each document with excused strings, the JSON between those."""
        # A document is longer than those within it, which must be judged first.
        for document in sorted(documents, key=len):
            if cuts := [literal for literal in documents[document] if literal.value in excused]:
                excused.add(document)
                self._fragments[document] = _between(document, cuts)
        values = dict.fromkeys(literal.value for literal in inside if literal.is_searched)
        self._others = [value for value in (*values, text) if value not in excused]
        also_excused = strings_matching(_all(self._fragments.values()), exceptions)
        self._fragments = {
            document: fragments
            for document, fragments in self._fragments.items()
            if also_excused.isdisjoint(fragments)
        }

    def search(self, patterns: Sequence[Selection]) -> PatternMatches:
        """Searches what is not excused: first the other strings, then the JSON around them."""
        found = search_strings(self._others, patterns, decoding=True)
        fragments = _all(self._fragments.values())
        in_json = {
            query: span
            for query, span in search_strings(fragments, patterns, decoding=True).items()
            if not found.get(query)
        }
        # If no match touches an excused string, that string labels the JSON as a whole.
        if in_json and (
            search_strings(self._excused, patterns, decoding=True)
            or count_matches([*self._fragments], patterns) > count_matches(fragments, patterns)
        ):
            found |= {query: span and self._in_document(span) for query, span in in_json.items()}
        return found

    def _in_document(self, span: Span) -> Span:
        """Moves a span from a fragment to its document, in which evidence can be resolved."""
        for document in () if span.decoding else self._fragments:
            for form in Text.of(document).forms():
                if (offset := form.string.find(span.text)) >= 0:
                    return Span(form.string, offset + span.start, offset + span.end)
        return span


def _documents(text: str) -> dict[str, list[Literal]]:
    """The text, if it is JSON, and all JSON within it, each with its strings."""
    documents: dict[str, list[Literal]] = {}
    layer = [text]
    for _ in range(MAX_LAYERS + 1):
        new = {s: literals(s) for s in dict.fromkeys(layer) if s not in documents and is_json(s)}
        documents |= new
        layer = [literal.value for own in new.values() for literal in own]
    return documents


def _between(document: str, cuts: Sequence[Literal]) -> list[str]:
    starts = [0, *(cut.end for cut in cuts)]
    ends = [*(cut.start for cut in cuts), len(document)]
    return [document[start:end] for start, end in zip(starts, ends, strict=True)]


def _all(lists: Iterable[list[str]]) -> list[str]:
    return [string for strings in lists for string in strings]
