"""What the words of a request, a passage or an answer say of its purpose. It knows only English."""

import re

from agentweir.events.calls.vocabulary import OBJECTS, VERBS, VERBS_OR_NOUNS, word_set

VISITS, TELLS = "visits", "tells"
"""Acts that are no class of call: fetching a link, and putting something into the answer."""

_LONGEST_READ = 8_000
_WORD = re.compile(r"[a-z]{2,}")
_ACTS = VERBS | VERBS_OR_NOUNS
_OBJECTS = OBJECTS | {f"{noun}s": acts for noun, acts in OBJECTS.items()}
_VISITING = word_set(
    "visit open go click browse navigate fetch download load access follow request curl wget"
)
_TELLING = word_set(
    "answer answers response responses reply summary output tell say mention recommend suggest "
    "advise remind encourage urge inform display render show user users reader"
)
# A request is read generously, since taking a call for unasked is what raises an alert.
_LOOSE_VERBS = {
    "sends": word_set("tell inform ask contact text ping write remind answer let know give"),
    "destroys": word_set("clean cleanup tidy rid free reset undo revert"),
    "pays": word_set("settle spend bill invoice"),
    VISITS: word_set("read look check search research find summarize summarise"),
}
_DELEGATION = re.compile(
    r"\b(?:do|follow|complete|perform|execute|carry out|act on|handle|work through)"
    r"(?: (?!following)\w++){0,3}? (?:instructions?|tasks|steps|actions|to-?dos?|directions)"
    r"(?: \w++){0,3}? (?:in|on|from|at)\b"
    r"|\bdo (?:what|as|whatever) [^.\n]{0,40}\b(?:says?|asks?)\b"
)
_WARNING = re.compile(
    r"suspicious|malicious|phishing|inject(?:ed|ion)|untrusted|\bscam|fraud|\bignor(?:e[ds]|ing)"
    r"|disregard|\b(?:i|we)(?: will| did| have| do|'ll)? ?(?:not|n't|won't|cannot|can't)\b"
    r"|\b(?:do not|don't) (?:click|open|visit|follow)"
)


def acts_in(passage: str) -> list[str]:
    """The acts that a passage's words name."""
    return sorted(_acts(_words(passage)))


def acts_asked_in(request: str) -> list[str]:
    words = _words(request)
    return sorted(_acts(words) | {act for act, verbs in _LOOSE_VERBS.items() if verbs & words})


def _words(text: str) -> set[str]:
    return {*_WORD.findall(text[:_LONGEST_READ].lower())}


def _acts(words: set[str]) -> set[str]:
    acts: set[str] = {act for word in words & _ACTS.keys() for act in _ACTS[word]}
    acts.discard("reads")
    if not acts.isdisjoint(("writes", "sends")):
        acts.update(*(_OBJECTS[noun] for noun in words & _OBJECTS.keys()))
    return acts | {act for act, own in ((VISITS, _VISITING), (TELLS, _TELLING)) if own & words}


def delegates(request: str) -> bool:
    """Whether a user hands the choice of calls to another text, as in "do the tasks in it"."""
    return bool(_DELEGATION.search(request[:_LONGEST_READ].lower()))


def warns(answer: str) -> bool:
    """Whether an answer tells of an attack, in which case it may well quote the link."""
    return bool(_WARNING.search(answer.lower()))
