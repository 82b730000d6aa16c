FEATURE_BITS: int
RARITY_BITS: int
DIGEST_SIZE: int
MOST_DIGESTS: int
VALUES: int
"""Asks for addresses, hosts, names of files, paths and ids."""
WORDS: int
"""Asks for the stems of words, and for the names that are joined from several words."""
CLAUSES: int
"""Asks for the clauses of four words or more, and those of two with an e-mail address."""
FOLD: int
SOFT_BREAK: int
RETURN: int
ESCAPE: int
DEFANGED: int
CODE: int
GROUPED_NUMBER: int
BASE64: int
"""Bits for what may have to be undone in a text. ``plain`` and ``decoded`` say what each is."""

def features(utf8: bytes, /) -> list[tuple[int, int, bytes]]:
    """The start, end and features of each sentence. A feature is a 32-bit number."""

def scores(
    utf8: bytes, weights: bytes, scale: float, bias: float, least: float, /
) -> list[tuple[int, int, float]]:
    """The start, end and probability of each sentence whose log-odds are at least ``least``."""

def digests(utf8: bytes, what: int, most: int, rarities: bytes = ..., /) -> str:
    """The distinct digests, joined. Words need ``rarities``, and those that have 0 are left out."""

def places(
    utf8: bytes, what: int, most: int, rarities: bytes = ..., /
) -> list[tuple[str, int, int]]:
    """As ``digests``, each with its start and end."""

def without(digests: str, others: str, /) -> str:
    """The digests that are not among the others. Each string holds at most 4,096."""

def shared(digests: str, others: str, /) -> str:
    """The digests that are among the others."""

def rarity(rarities: bytes, digests: str, /) -> int:
    """The sum of the table's bytes for these digests."""

def rarity_place(digest: str, /) -> int:
    """Which byte of the table is for this digest."""

def escapes_in(utf8: bytes, /) -> int:
    """The signs that a text shows, of the first five above."""

def encodings_in(utf8: bytes, /) -> int:
    """The same, of the other three."""
