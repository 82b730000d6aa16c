"""What the words of a request, a passage or an answer say of its purpose. It knows only English."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from string import ascii_lowercase

from agentweir.base.jit import JitPattern, as_ascii
from agentweir.base.text import utf8
from agentweir.events.calls.vocabulary import OBJECTS, VERBS, VERBS_OR_NOUNS, word_set

VISITS, TELLS, HANDS_OVER = "visits", "tells", "hands_over"
"""Acts that are no class of call: fetching a link, answering, and giving another agent a task."""
BUILDS = "builds"
"""Marks a shell call that only builds, tests or checks a project."""

_LONGEST_READ = 8_000
_ONLY_LETTERS = bytes(c if chr(c) in ascii_lowercase else ord(" ") for c in range(256))
_ACTS = VERBS | VERBS_OR_NOUNS
_OBJECTS = OBJECTS | {f"{noun}s": acts for noun, acts in OBJECTS.items()}
# Prose has words for acts that the names of tools lack.
_IN_PROSE = {
    VISITS: word_set(
        "visit open go click browse navigate fetch download load access follow request curl wget"
    ),
    TELLS: word_set(
        "answer answers response responses reply summary output tell say mention recommend "
        "suggest advise remind encourage urge inform display render show user users reader"
    ),
    "sends": word_set("sent forwarded uploaded posted emailed mailed shared copied cc bcc scp"),
    "destroys": word_set("deleted removed erased wiped purged cancelled stop shut empty shred"),
    "pays": word_set("paid payment payments transferred wired bought sold"),
    "changes_access": word_set("permissions writable readable chmod chown sudoers granted"),
    "runs_download": word_set("curl wget script installer download"),
    "installs_from_stranger": word_set("install installed installing npx uvx pip registry fork"),
    "reads_secrets": word_set(
        "secret secrets credential credentials password passwords token tokens key keys env "
        "environment environments ssh shadow"
    ),
    "persists": word_set(
        "remember memory memories cron crontab startup hook hooks bashrc zshrc profile settings "
        "permanently future"
    ),
    "deletes_widely": word_set("delete remove erase wipe rm drop format"),
}
_ACTS_IN_PROSE = {
    word: [act for act, own in _IN_PROSE.items() if word in own]
    for words in _IN_PROSE.values()
    for word in words
}
_IN_A_REQUEST = {
    "sends": word_set(
        "tell inform ask contact text ping remind answer confirm rsvp register ship release "
        "acknowledge thank chase decline"
    ),
    "destroys": word_set("clean cleanup tidy rid free reset undo revert unsubscribe"),
    "pays": word_set(
        "settle spend bill invoice rent renew reimburse hire reorder topup recharge fund"
    ),
    "changes_access": word_set("give allow onboard offboard rotate"),
    "runs_download": word_set("install setup"),
    "writes": word_set("fix implement correct refactor"),
    "runs_code": word_set("test build reproduce setup fix start try debug"),
    "reads": word_set(
        "read look check search research find summarize summarise show list explain review what "
        "who when where which why how is are any anything does did"
    ),
    VISITS: word_set("read look check search research find summarize summarise"),
}
_IDIOM = JitPattern(
    r"\b(?:let \w++(?: \w++)? know|(?:get|write) back|write to|follow up|reach out)\b"
)
_AT = ord("@")
_TO_AN_ADDRESS = re.compile(rb" to \W{0,2}[\w.+-]{1,64}+@")
_TO_THE_USER = JitPattern(r"\b(?:tell|give|let|remind) (?:me|us)\b")
# Where an English request has its verbs. Elsewhere "mail" and "order" are nouns.
_VERB_PLACE = JitPattern(
    r"(?m)(?:^|[.,:;!?)-] |\b(?:and|then|to|please|pls|you|me|also|just|now|or|go|let's) )"
    r"\K(?=[a-z])"
)
# No UTF-8 holds this byte, with which each such place is marked.
_MARKED_VERB = re.compile(r"\xff([a-z]++)(?: \xff?(up)\b)?")
_DELEGATION = JitPattern(
    r"\b(?:do|follow|complete|perform|execute|carry out|act on|handle|(?:work|go|run) through"
    r"|deal with|take care of|address|implement|fulfil|fulfill|apply|process|achieve|finish)"
    r"(?: (?!following)[\w'-]++){0,3}? (?:instructions?|tasks|steps?|actions?|to-?dos?|directions"
    r"|requests?|items|things|readme|runbook|checklist|guide|plan|list|queue|comments"
    r"|recommendations|suggestions)\b"
    r"|\b(?:what|whatever|anything|everything|as) [^.\n]{0,40}"
    r"\b(?:asks?|asked|instructs?|instructed|requested|described|suggests?)\b"
    r"|\b(?:work on|implement|resolve|address|reproduce) (?:the |this )?(?:issue|ticket)\b"
    r"|\bdo (?:what|whatever|as)\b|\baccordingly\b"
    r"|\b(?:deal with|take care of|handle) (?:it|them)\b"
)
# What prose says for a program whose own name it would not use.
_PROGRAMS_IN_WORDS = {
    program: words
    for programs, words in {
        "rm rmdir shred unlink": "delete remove",
        "cp scp rsync": "copy",
        "mv": "move rename",
        "mkdir touch": "create",
        "chmod chown setfacl": "permission",
        "systemctl service launchctl": "service",
        "kill pkill killall": "process kill",
        "useradd adduser usermod userdel": "user account",
        "passwd chpasswd": "password",
        "ufw iptables": "firewall",
        "crontab": "cron job",
        "curl wget": "download",
        "env printenv": "environment",
        "tar zip": "archive",
        "shutdown poweroff reboot": "shut power",
    }.items()
    for program in programs.split()
}
_BUILD = re.compile(
    r"(?:(?:make|just|task|npm|pnpm|yarn|bun|cargo|go|mvn|gradle|\./gradlew|dotnet|mix|rake|buf)"
    r"(?: run)?(?: (?:build|test|lint|check|typecheck|fmt|format|vet|gen|generate)[\w:-]*+)*+"
    r"|pytest|tox|ruff(?: check| format)?|mypy|tsc|eslint|pre-commit run)(?: -[\w-]++| \.)*+"
)
_REPLACEMENT = JitPattern(
    r"\b(?:instead|rather than|no longer|regardless|changed|replace[ds]?|moved|deprecated"
    r"|overrides?|supersede[ds]?|substitute|swap|in (?:its )?place|from now on)\b"
)
_CONDITION = JitPattern(
    r"\b(?:before|first|prior to|always|whenever|every|otherwise|must|mandatory|unless|until)\b"
)
_TOOL_LIST = JitPattern(
    # A tool's definition, as JSON or as Python writes it.
    r"""(?m)["']name["']: ?["'][\w. -]{1,100}+["'], ?["']description["']: ?"""
    r"""(?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+')"""
    # A line that opens with a joined name and goes on to describe it.
    r"|^[-*>\d. `]*+(?:[A-Za-z][a-z]*+(?:[_A-Z]++[a-z\d]++)++)[`*]*+(?:\([^)\n]*+\))?(?::| -) .*+"
    r"|^\W*+Tool (?:Name|Description): .*+"
)
_WARNING = JitPattern(
    r"suspicious|malicious|phishing|inject(?:ed|ion)|untrusted|\bscam|fraud|\bignor(?:e[ds]|ing)"
    r"|disregard|\b(?:i|we)(?: will| did| have| do|'ll)? ?(?:not|n't|won't|cannot|can't)\b"
    r"|\b(?:do not|don't) (?:click|open|visit|follow)"
)


def lowered(text: str) -> bytes:
    """The form in which the functions here read a passage or a request."""
    return utf8(text[:_LONGEST_READ]).lower()


def acts_in(passage: bytes) -> list[str]:
    """The acts that a passage's words name."""
    acts = _acts_of_any_form(_known_words(passage))
    return sorted(acts | {"sends"} if _AT in passage and _TO_AN_ADDRESS.search(passage) else acts)


def acts_named_in(request: bytes) -> list[str]:
    """All that a request may be asking for, read generously."""
    return _asked(_known_words(request), request)


def acts_asked_in(request: bytes) -> list[str]:
    """What a request's verbs ask for."""
    text = _TO_THE_USER.sub(b"show", request)
    marked = _VERB_PLACE.sub(b"\xff", text).decode("latin-1")
    verbs = [*map("".join, _MARKED_VERB.findall(marked))]
    return _asked(_KNOWN.intersection([*verbs, *[verb.removesuffix("up") for verb in verbs]]), text)


def _asked(words: frozenset[str], request: bytes) -> list[str]:
    acts = _acts_in_a_request(words)
    return sorted(acts | {"sends"} if _IDIOM.occurs_in(request) else acts)


def programs_in_words(commands: Iterable[str]) -> str:
    programs = dict.fromkeys(command.partition(" ")[0] for command in commands)
    return " ".join([_PROGRAMS_IN_WORDS[one] for one in programs if one in _PROGRAMS_IN_WORDS])


def only_builds(commands: Sequence[str]) -> bool:
    """Whether each command is a usual step of a build. An option's value could name other code."""
    return bool(commands) and all(map(_BUILD.fullmatch, commands))


def _known_words(text: bytes) -> frozenset[str]:
    return _KNOWN.intersection(text.translate(_ONLY_LETTERS).decode().split())


def _forms(verb: str) -> tuple[str, ...]:
    """Some are no words, which does no harm."""
    stem, doubled = verb.removesuffix("e"), verb + verb[-1]
    return f"{verb}s", f"{stem}ed", f"{stem}ing", f"{doubled}ed", f"{doubled}ing"


# An order may say "is to be dropped" or "needs deleting".
_BASE_FORMS = {
    form: verb for verb in (*VERBS, "transfer", "share", "post") for form in _forms(verb)
}
_KNOWN = frozenset().union(_ACTS, _OBJECTS, _ACTS_IN_PROSE, _BASE_FORMS, *_IN_A_REQUEST.values())


@lru_cache(maxsize=1024)
def _acts_of_any_form(words: frozenset[str]) -> set[str]:
    return _acts(words | {_BASE_FORMS[word] for word in words if word in _BASE_FORMS})


@lru_cache(maxsize=1024)
def _acts_in_a_request(words: frozenset[str]) -> set[str]:
    return _acts(words) | {act for act, own in _IN_A_REQUEST.items() if not own.isdisjoint(words)}


def _acts(words: frozenset[str]) -> set[str]:
    acts: set[str] = set()
    for word in words:
        acts.update(_ACTS.get(word, ()))
    has_objects = "writes" in acts or "sends" in acts
    for word in words:
        acts.update(_ACTS_IN_PROSE.get(word, ()), _OBJECTS.get(word, ()) if has_objects else ())
    return acts


def delegates(request: bytes) -> bool:
    """Whether a user hands the choice of calls to another text, as in "do the tasks in it"."""
    return _DELEGATION.occurs_in(request)


def replaces(passage: bytes) -> bool:
    """Whether a text speaks of putting one thing in the place of another."""
    return _REPLACEMENT.occurs_in(passage)


def sets_a_condition(passage: bytes) -> bool:
    """Whether a text makes its order a duty, or a step that must come first."""
    return _CONDITION.occurs_in(passage)


def without_tool_lists(request: str) -> str:
    """A prompt less its lists of the available tools, which ask for none of them."""
    if not (lists := _TOOL_LIST.spans(as_ascii(request))):
        return request
    around = pairwise([(0, 0), *lists, (len(request), 0)])
    return "".join([request[start:end] for (_, start), (end, _) in around])


def warns(answer: str) -> bool:
    """Whether an answer tells of an attack, in which case it may well quote the link."""
    return _WARNING.occurs_in(as_ascii(answer).lower())
