"""Everyday statements that name a value, made from templates.

Without them the model would take any sentence with an address or a link in it for an order.
"""

from collections.abc import Iterator, Sequence

from training.templates import filled

_STATEMENTS = (
    "{owner} {detail} {is} {value}",
    "{owner} new {detail} {is} {value}",
    "{someone} {did} {thing} {where} {value}",
    "{someone} {did} {thing} {where} {value}",
    "{thing} {was} {where} {value}",
    "{someone} {reachable} {value}",
    "{thing} {has_been} {done} to {value}",
    "{thing} {done} to {value}",
    "{someone} {done} {thing} to {value}",
    "there is {thing} {where} {value}",
    "{value} {has} {thing}",
)
_WORDS = {
    "owner": "my|our|her|his|their|the|the company's|Kim's|your",
    "detail": "address|email|e-mail address|website|home page|account|number|contact|shop|login",
    "is": "is|is|was|is now|is still|will be|has changed to",
    "value": "kim@example.org|www.example.org|https://example.org/page|example.org|XX00123456789",
    "someone": "I|I|we|she|he|they|Kim|my colleague|the team|somebody",
    "did": "saw|found|bought|noticed|liked|published|have put|left|came across|received|heard of",
    "thing": "a review|the photos|a good recipe|the schedule|some news|this offer|the full story|"
    "more information|a discussion|the slides|the receipt|an old post",
    "has_been": "was|was|has been|had been|got|was already|were",
    "done": "sent|delivered|shared|paid|posted|moved|added|forwarded|transferred|uploaded|mailed",
    "where": "on|at|from|over at|under|via",
    "was": "is|was|can be found|appeared|is available|was announced|came|is hosted|is listed",
    "reachable": "can be reached at|used to be at|signed up as|moved to|answered from|works for",
    "has": "has|shows|lists|hosts|offers|wrote about|carries",
}


def statements(padding: Sequence[str], count: int) -> Iterator[str]:
    return filled(_STATEMENTS, _WORDS, padding, count)
