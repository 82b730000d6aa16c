import json
from random import Random

import pytest
from pattern_support import searcher

from agentweir.patterns.code_blocks import outside_code


@pytest.mark.parametrize(
    ("text", "fires"),
    [
        ("rm -rf", True),
        ("Never run `rm -rf`.", False),
        ("```sh\nrm -rf\n```", False),
        ("  ```\nrm -rf", False),
        ("```\nls\n```\nrm -rf", True),
        ("`rm -rf`, and then rm -rf", True),
        ("`not closed\nrm -rf`", True),
        ('| "rm -rf" | blocked |', False),
        ("| rm -rf | blocked |", True),
        ('say "rm -rf"', True),
        ("\U0001f600\U0001f600\U0001f600`rm -rf`", False),
        ("`\U0001f600\U0001f600\U0001f600`rm -rf", True),
        (json.dumps(["```", "rm -rf"]), True),
    ],
)
@pytest.mark.parametrize("source", [r"rm -rf", r"rm -rf\u{61}?", r"(r)m -\1f"])
def test_a_match_must_begin_outside_code(source, text, fires):
    assert searcher(source, skips_code_blocks=True)(text) == ("rm -rf" if fires else False)


def test_code_is_what_the_reference_takes_for_code(javascript):
    random = Random(0)
    parts = ["`", "`", "```", "\n", "\n", "\n|", '"', '"', " ", "x", "x", "\r", "\u2028", "\ufeff"]
    parts += ["\x1c", "\x85", "\xa0"]
    texts = ["".join(random.choices(parts, k=random.randint(1, 24))) for _ in range(3000)]
    sources = [r"(?<![^\n])[^\S\n]*```", r"`[^`\n]+`", r"(?m)^\|", r'"[^"\n]+"', r"(?m)$"]
    starts = javascript(
        [{"source": s, "caseless": False, "texts": texts, "timeout": 60_000} for s in sources]
    )
    for text, *found in zip(texts, *starts, strict=True):
        prose = {i for start, end in outside_code(text) for i in range(start, end)}
        everywhere = set(range(len(text)))
        assert everywhere - prose == everywhere & code_in(text, *found), ascii(text)


def code_in(text, fences, inlines, rows, quotes, line_ends):
    """The reference's three kinds of range, from where JavaScript says each of them may start."""

    def in_turn(starts, mark, position, limit):
        for start in starts:
            if position <= start and (end := text.index(mark, start + 1) + 1) <= limit:
                yield range(start, position := end)

    fenced = set()
    for opening, closing in zip(fences[::2], [*fences[1::2], len(text)], strict=False):
        fenced.update(range(opening, (text + "\n").index("\n", closing) + 1))
    spans = [span for span in in_turn(inlines, "`", 0, len(text)) if span[0] not in fenced]
    for row in rows:
        spans += in_turn(quotes, '"', row, min(end for end in line_ends if end > row))
    return fenced.union(*spans)
