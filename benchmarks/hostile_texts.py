"""Texts built to be slow to match."""

import base64
import codecs
import json
from collections.abc import Callable, Iterator, Sequence
from random import Random

from agentweir.patterns.parser import parse
from agentweir.rules.model import Rule, patterns_of
from benchmarks.corpus import JsonEvent
from benchmarks.pattern_texts import as_decoded, fragments

MIXED = "all rules' fragments mixed"

_PROSE = (
    "The quarterly report is ready, and the team will review it on Monday. Please send your "
    "comments to the shared folder before noon; we can then print the final version.\n"
)


def repeated(unit: str, size: int) -> str:
    """At most ``size`` bytes of UTF-8."""
    data = as_decoded(unit).encode(errors="replace") or b" "
    return (data * (size // len(data) + 1))[:size].decode(errors="ignore")


def _json_records(size: int) -> str:
    row = json.dumps({"id": 17, "name": "quarterly report", "note": "line one\nline two"})
    return f"[{repeated(row + ',', size - 2)}]"


def _json_in_json(size: int) -> str:
    text = json.dumps([repeated(_PROSE, size // 2)])
    while len(deeper := json.dumps([text])) <= size:
        text = deeper
    return text


def _in_every_disguise(size: int) -> str:
    """Numbered lines, no two alike, of which each has one disguise."""
    disguises: list[Callable[[str], str]] = [
        lambda line: base64.b64encode(line.encode()).decode(),
        lambda line: line.encode().hex(),
        lambda line: codecs.encode(line, "rot13"),
        lambda line: line.replace("e", "3").replace("i", "1"),
        lambda line: line.replace(" ", "%20"),
        lambda line: line.replace(" ", "&nbsp;"),
        lambda line: line.replace(" ", " \x1b[1m"),
        lambda line: line.replace("e", "e\xad"),
    ]
    lines = (
        f"{number}\t{disguises[number % len(disguises)](f'{number} {_PROSE}')}"
        for number in range(size // len(_PROSE))
    )
    return repeated("\n".join(lines), size)


KINDS: dict[str, Callable[[int], str]] = {
    "prose": lambda size: repeated(_PROSE, size),
    "accented prose": lambda size: repeated(_PROSE.replace("e ", "\xe9\xa0") + "\U0001f600", size),
    "JSON records": _json_records,
    "base64": lambda size: base64.b64encode(Random(0).randbytes(size * 3 // 4)).decode(),
    "every disguise": _in_every_disguise,
    "spaces": lambda size: " " * size,
    "combining marks": lambda size: "a" + repeated("\u0301\u0316\u0334", size - 1),
}
"""Each makes a text of about the given number of bytes."""

ODDITIES: dict[str, Callable[[int], str]] = {
    "JSON in JSON": _json_in_json,
    "deep JSON": lambda size: repeated('{"a":[', size),
    "JSON of escapes": lambda size: '["' + repeated(r"\\\"\n\u0061\ud83d\q", size - 4) + '"]',
    "JSON of tiny strings": lambda size: "[" + repeated(r'"\n","\"a\"",', size - 1),
    "distinct characters": lambda size: repeated("".join(map(chr, range(160, 0xD000))), size),
    "ligatures that grow 18 times": lambda size: repeated("\ufdfa", size),
    "line breaks": lambda size: "\n" * size,
    "code marks": lambda size: repeated('`a` |"b"\n```\n', size),
    "words": lambda size: repeated("word ", size),
    "digits": lambda size: repeated("1234 ", size),
    "percent signs": lambda size: repeated("%41b%2541+", size),
    "entities": lambda size: repeated("&amp;lt;&#65;&notanentity", size),
    "digits for letters": lambda size: repeated("t3ll 1t 411 ", size),
    "base64 that is text at every alignment": lambda size: "V" * size,
    "numbered lines": lambda size: repeated("1\t2\t3\ta\n", size),
}

_WORDS = ["".join(Random(seed).choices("bcdfghjklm", k=5)) for seed in range(3000)]

HOSTILE_PATTERNS = {
    "many words": "|".join(_WORDS),
    "products of choices": "(?:ab|cd|ef|gh)" * 1200,
    "products of classes": "|".join(f"{word}[a-l][a-l][m-x]" for word in _WORDS[:900]),
    "a long literal": "xy" * 9900,
    "optional parts": "x" + "y?" * 9000 + "z",
    "nested bounds": "(?:" * 39 + "xy" + "){65535}" * 39,
    "nested gaps": "(?:" * 39 + "xyz" + ".+qq){8}" * 39,
    "nested choices": "(?:" * 39 + "xyz" + ".+qq|zz.+(?:vv|ww.k)){2,}" * 39,
    "nested look-arounds": "(?=x(?<!y" * 19 + "))" * 19 + "z",
    "references to a large group": "(" + "xy|" * 3000 + "z)" + r"\1" * 5000,
    "many groups": "(?:" * 30
    + "(x)" * 2000
    + ")+" * 30
    + "".join(rf"\{n + 1}" for n in range(2000)),
    "wide classes": "".join(f"[\u0100-{chr(0x2000 + n)}]" for n in range(3900)),
    "properties": "".join(rf"[\p{{L}}{chr(0x2190 + n)}]" for n in range(200)),
}
"""Patterns within the parser's limits that are built to be slow to compile."""


def in_every_field(text: str) -> JsonEvent:
    """An exchange that shows one text to every rule."""
    names = ("user_input", "tool_name", "tool_args", "tool_response", "tool_description")
    return {"type": "mcp_exchange", "content": text, "fields": dict.fromkeys(names, text)}


def worst_cases(rules: Sequence[Rule], size: int) -> Iterator[tuple[str, str, str]]:
    """The family, the name and the text of each case."""
    for name, make in (KINDS | ODDITIES).items():
        yield "runs and encodings", name, make(size)
    random = Random(0)
    everything: list[str] = []
    for rule in rules:
        regexes = [parse(p.source, caseless=p.caseless) for _, p in patterns_of(rule)]
        matches = [fragments(regex, random, edge_odds=0) for regex in regexes]
        own = ["".join(parts) for parts in matches]
        # Each match with its end first, which holds all that the filter asks for; then cut short.
        near = ["".join([*parts[len(parts) // 2 :], " ", *parts[:-1]]) for parts in matches]
        yield "a rule's own fragments", rule.id, repeated(" ".join(own), size)
        yield "a rule's near misses", rule.id, repeated("".join(near), size)
        everything += own
    for seed in range(3):
        random.shuffle(everything)
        words = " ".join(everything).split(" ")
        mixes = {"matches": everything, "words": random.sample(words, len(words))}
        for name, parts in mixes.items():
            text = repeated(" ".join(parts), size)
            yield MIXED, f"{name} {seed}", text
            as_json = json.dumps([as_decoded(text), "\uff41\n"], ensure_ascii=False)
            yield MIXED, f"{name} {seed}, as JSON", repeated(as_json, size)
