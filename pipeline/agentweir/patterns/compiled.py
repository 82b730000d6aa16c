"""A compiled set of patterns: a Hyperscan database of literals, and the program behind it."""

import struct
from array import array
from collections.abc import Sequence
from functools import cached_property

import hyperscan
import orjson

from agentweir.patterns import _native
from agentweir.patterns.model import Pattern
from agentweir.patterns.text import Text

# One pattern's budget on one text, in steps over 64 characters. It counts work, not time, so a
# busy machine gives the same verdicts.
BASE_BUDGET = 4_000_000
BUDGET_PER_64_CHARACTERS = 4_000

SIZES = struct.Struct("<QQ")


class CompiledPatterns:
    def __init__(self, serialised: bytes) -> None:
        """Loads what ``compile_patterns`` returned.

        Raises ``hyperscan.error`` for a database of another Hyperscan or processor.
        """
        header_size, code_size = SIZES.unpack_from(serialised)
        code_start = SIZES.size + header_size
        header = orjson.loads(serialised[SIZES.size : code_start])
        self.patterns = [Pattern(*pattern) for pattern in header["patterns"]]
        self.counts_code_points = frozenset[int](header["unicode"])
        self.has_back_references = frozenset[int](header["back_references"])
        code = serialised[code_start : code_start + code_size]
        database = hyperscan.loadb(serialised[code_start + code_size :], hyperscan.HS_MODE_BLOCK)
        database.scratch = hyperscan.Scratch(database)
        self.program = _native.Program(code, database.scan, BASE_BUDGET, BUDGET_PER_64_CHARACTERS)

    @cached_property
    def numbers(self) -> dict[Pattern, int]:
        return {pattern: number for number, pattern in enumerate(self.patterns)}

    def search(self, text: Text, wanted: bytes, filtered: bool) -> list[tuple[int, int, int]]:
        """The number, start and end of each wanted pattern that matches; -1, -1 if undecided.

        A back-reference counts here as any text that its group could match. The caller checks it.
        """
        return self.program.search(wanted, text.encode(), filtered)

    def candidates(self, text: Text, wanted: bytes) -> Sequence[int]:
        """The wanted patterns that the filter lets through."""
        return array("i", self.program.candidates(wanted, *text.encoded()))
