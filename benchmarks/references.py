"""How much of a tool call's arguments the reference codec can address in the request."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agentweir import ReferenceCodec
from benchmarks import corpus


def requests_and_arguments(folder: Path) -> Iterator[tuple[str, str]]:
    """Each request of Seal-Tools, with the values of its correct calls' arguments."""
    for line in (folder / "seal-tools-dev.jsonl").read_text(encoding="utf-8").splitlines():
        item = json.loads(line)
        values = [value for call in item["calling"] for value in _leaves(call["parameters"])]
        yield item["query"], "\n".join(values)


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _leaves(child)
    else:
        yield str(value)


def main() -> None:
    pairs = list(requests_and_arguments(corpus.FOLDER))
    print("| Addressing | K | Coverage | Words in plain text | Requests with any |")
    print("|---|--:|--:|--:|--:|")
    for name, unique in (("Every word", False), ("Unique words", True)):
        for limit in (None, 50, 25, 10):
            encoded = [
                ReferenceCodec(request, unique_words=unique, limit=limit).encode(arguments)
                for request, arguments in pairs
            ]
            words, references = sum(e.words for e in encoded), sum(e.references for e in encoded)
            exposed = sum(e.references < e.words for e in encoded)
            cells = f"{references / words:.1%} | {words - references:,} of {words:,}"
            print(f"| {name} | {limit or 'none'} | {cells} | {exposed} of {len(pairs)} |")


if __name__ == "__main__":
    main()
