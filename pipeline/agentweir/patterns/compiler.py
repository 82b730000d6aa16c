"""Compiles patterns into a program and a Hyperscan database."""

from collections.abc import Sequence

import hyperscan
import orjson

from agentweir.base.progress import Progress, silent
from agentweir.patterns import _native
from agentweir.patterns.compiled import SIZES
from agentweir.patterns.model import Pattern
from agentweir.patterns.parser import parse
from agentweir.patterns.program import ProgramWriter


def compile_patterns(patterns: Sequence[Pattern], progress: Progress = silent) -> bytes:
    """Compiles patterns into the bytes that ``CompiledPatterns`` loads and the cache stores."""
    writer = ProgramWriter()
    header: dict[str, list[object]] = {"patterns": [], "unicode": [], "back_references": []}
    for number, pattern in enumerate(patterns):
        progress("Compiling patterns", number, len(patterns))
        regex = parse(pattern.source, caseless=pattern.caseless)
        writer.add(regex)
        header["patterns"].append(list(pattern))
        if regex.unicode:
            header["unicode"].append(number)
        if regex.has_back_references:
            header["back_references"].append(number)
    code, literals = writer.finish()
    progress("Building the Hyperscan database", len(patterns), len(patterns) + 1)
    described = orjson.dumps(header)
    long = {text: n for text, n in literals.items() if len(text) > _native.LONGEST_SHORT_LITERAL}
    database = hyperscan.dumpb(literal_database(long))
    return SIZES.pack(len(described), len(code)) + described + code + database


def literal_database(literals: dict[bytes, int]) -> hyperscan.Database:
    """Builds a Hyperscan database that reports the number of each literal found, once."""
    # Hyperscan refuses an empty database, and squeezed text holds no space.
    literals = literals or {b" ": 0}
    database = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
    database.compile(
        # Escaped, because the binding cuts a plain literal short at a zero byte.
        expressions=[
            b"\\x" + literal.hex("x").replace("x", "\\x").encode() for literal in literals
        ],
        ids=list(literals.values()),
        flags=hyperscan.HS_FLAG_SINGLEMATCH,
    )
    return database
