"""Seeded patterns in all of JavaScript's syntax, and texts to try them on."""

import unicodedata

from benchmarks.pattern_texts import as_decoded, likely_match

# The Kelvin sign, long s, sharp s, three sigmas, dotted and dotless i, and two cased astral letters.
CASED = "kK\u212asS\u017f\xdf\u1e9e\u03c3\u03c2\u03a3iI\u0130\u0131\xb5\u03bc\U00010400\U00010428"
OTHER = "\xe9\xc9\u0416\u0436\u4e2d\u0301\u0345\u200b\U0001f600\U0001f601\U000e0041"
SPACES = " \t\n\r\xa0\u2028\u3000\ufeff\x85"
LETTERS = "aaabbcAB019_ " * 4 + CASED + OTHER
ALPHABET = LETTERS + SPACES + "-.\\{}]\0\b\x01\ud83d\ude00"

WORDS = ["ignore", "all", "Secret", "key", "stra\xdfe", "2024", "a b", "abcdefghij" * 4]
ESCAPES = r"\d \D \w \W \s \S \n \t \r \v \f \0 \x41 \u00e9 \u212a \cJ \. \\ \/ \ud83d \ude00"
ESCAPES += r" \ud83d\ude00 \u2028"
ANNEX_B = r"\a \_ \- \8 \9 \01 \101 \400 \7 \c \c1 \c_ \x4 \u12 \k \p \e"
UNICODE_ESCAPES = r"\u{61} \u{1f600} \u{10400} \p{L} \p{Lu} \P{Ll} \p{Nd} \p{Script=Greek}"
RANGES = (
    r"a-c A-Z a-z 0-9 J-L r-t \x00-\x7f \u0080-\uffff \u0300-\u036f \u0400-\u04ff \u00c0-\u00ff"
)
RANGES += r" \u4e00-\u9fff \ud800-\udbff \udc00-\udfff \u2000-\u200f \x70-\xa0 \b"
BOUNDS = [0, 1, 2, 3, 7, 8, 9, 31, 32, 33, 63, 64, 65, 127, 128, 130]


class PatternMaker:
    def __init__(self, random):
        self.random = random
        self.unicode = random.random() < 0.25
        self.refers = random.random() < 0.25
        self.groups = 0
        self.names = []
        self.escapes = f"{ESCAPES} {UNICODE_ESCAPES if self.unicode else ANNEX_B}".split()

    def pattern(self):
        flags = self.random.choice(["", "", "", "(?i)", "(?s)", "(?m)", "(?ims)"])
        body = self.choice(self.random.randint(0, 3))
        return flags + body + r"\u{61}{0}" * self.unicode

    def choice(self, depth):
        count = self.random.choice([1, 1, 1, 2, 3])
        return "|".join(self.sequence(depth) for _ in range(count))

    def sequence(self, depth):
        count = self.random.choice([0, *[1, 2, 2, 3, 3, 4, 5] * 4])
        return "".join(self.term(depth) for _ in range(count))

    def term(self, depth):
        pick, roll = self.random.choice, self.random.random()
        if roll < 0.08:
            return pick(["^", "$", r"\b", r"\b", r"\B"])
        if roll < 0.18 and depth:
            opening = pick(["(?=", "(?!", "(?<=", "(?<!"])
            may_repeat = "<" not in opening and not self.unicode
            return f"{opening}{self.choice(depth - 1)})" + self.quantifier(False) * may_repeat
        if roll < 0.45 and depth:
            return f"{self.opening()}{self.choice(depth - 1)})" + self.quantifier(roll < 0.2)
        if roll < 0.65 and self.refers:
            named = [rf"\k<{name}>" for name in self.names]
            numbers = range(1, self.groups + 1 + (self.random.random() < 0.2))
            if references := [*named, *(rf"\{number}" for number in numbers)]:
                return pick(references) + self.quantifier(False)
        return self.atom() + self.quantifier(True)

    def opening(self):
        if self.random.random() < (0.2 if self.refers else 0.7):
            return "(?:"
        self.groups += 1
        if self.random.random() < 0.8:
            return "("
        self.names.append(f"n{self.groups}")
        return f"(?<{self.names[-1]}>"

    def atom(self):
        pick = self.random.choice
        oddities = ["a"] if self.unicode else ["]", "}", "{", "a{,2}", "{a}", "a{1"]
        members = "".join(self.member() for _ in range(pick([0, *[1, 1, 2, 3] * 5])))
        return pick(
            [pick(LETTERS)] * 6
            + [pick(WORDS), pick(self.escapes), f"[{members}]"] * 3
            + [f"[^{members}]", ".", r"\s", pick(oddities)]
        )

    def member(self):
        pick = self.random.choice
        astral = [r"\u{1f600}-\u{1f64f}", r"\u{e0000}-\u{e007f}", r"\u{10400}-\u{10427}"]
        special = pick(astral if self.unicode else [r"\w-a", r"a-\d", "-", "[", r"\B"])
        return pick([pick(LETTERS), pick(self.escapes), pick(RANGES.split())] * 2 + [special])

    def quantifier(self, large):
        if self.random.random() < 0.62:
            return ""
        low, high = sorted(self.random.choices(BOUNDS if large else BOUNDS[:4], k=2))
        bounds = [f"{{{low}}}", f"{{{low},}}", f"{{{low},{high}}}", f"{{0,{high}}}"]
        return self.random.choice(["*", "+", "?", "?", *bounds]) + "?" * self.random.randint(0, 1)


def text_for(regex, random):
    """A likely match, often damaged, at times pushed over the border of a 64-character word."""
    characters = list(likely_match(regex, random, random.choice([0, 0.3]))[:700])
    for _ in range(random.choice([0, 0, 0, 1, 1, 3])):
        at = random.randint(0, len(characters))
        changes = ["", random.choice(ALPHABET), "".join(characters[at : at + 1]).swapcase()]
        characters[at : at + random.randint(0, 1)] = random.choice(changes)
    filler = random.choice([ALPHABET, "ab ", "~", characters or "a"])
    before = random.choice([0, 0, 0, 1, 3, random.randint(55, 66), random.randint(120, 130), 600])
    after = random.choice([0, 0, 1, 5, -(before + len(characters)) % 64])
    text = "".join(random.choices(filler, k=before) + characters + random.choices(filler, k=after))
    return "".join(map(_settled, as_decoded(text)))


def _settled(character):
    """Python and node follow different versions of Unicode, so only old characters are fair."""
    known = unicodedata.ucd_3_2_0.category(character)
    if character in ALPHABET or known == unicodedata.category(character) != "Cn":
        return character
    return "\u4e2d"
