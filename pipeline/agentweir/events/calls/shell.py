"""What a shell command does, and which hosts it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from agentweir.events.calls.links import carries_data, is_url
from agentweir.events.calls.names import classes_of_words
from agentweir.events.calls.vocabulary import (
    CLASSES,
    HTTP_METHODS,
    PROGRAMS,
    SUBCOMMANDS,
    WITH_SUBCOMMANDS,
    CallClass,
    word_set,
)

# Not shlex, which refuses an open quote and takes quadratic time on a long word.
TOKEN = re.compile(
    r"""(?P<heredoc>(?<!<)<<-?[ \t]*+['"]?(?P<mark>\w{1,64}+)['"]?)"""
    r"""|(?P<redirect>\d?>>?&?)|(?P<operator>[;&|\n`()])|(?P<comment>\#[^\n]*+)"""
    r"""|(?:[^\s;&|`()<>'"\\]++|'[^']*+'?|"(?:[^"\\]++|\\.)*+"?|\\.)++""",
    re.DOTALL,
)
_QUOTING = re.compile(r"""['"]|\\\n""")
_SUBSTITUTION = re.compile(r"\$\(|`")
_ASSIGNMENT = re.compile(r"\w++=|-|\d")
_WRAPPERS = word_set(
    "sudo doas env xargs time timeout nohup nice command exec if then else elif do while ! { $"
)
_NO_PROGRAM = word_set("for done fi case esac } [ [[")
_SHELLS = word_set("sh bash zsh dash eval")
_FETCHERS = word_set("curl wget http https invoke-webrequest iwr invoke-restmethod irm")
_UPLOAD = re.compile(r"-[sSLkfvi]*[dFT]|--(?:data|form|json|upload-file|post-|body)|-[bB]ody$")
_TAKES_A_VALUE = re.compile(
    r"-[sSLkfvi]*[dFToOHuXAebcwmiPp]|--(?:data.*|form|json|upload-file|output|header|user|request)"
)
_IN_PLACE = re.compile(r"-[a-zA-Z]*i|--in-place")
_REMOTE = re.compile(r"(?:[\w.+-]++@)?([a-zA-Z0-9][\w.-]*+)(:|/|$)")
_COPIERS = frozenset(("scp", "rsync"))
_DEEPEST = 3
MOST_TOKENS = 20_000
_UNREAD = "unknown"


@dataclass(slots=True)
class Effects:
    classes: set[CallClass] = field(default_factory=set)
    targets: list[str] = field(default_factory=list)
    """The URLs, hosts and addresses that its programs reach."""
    commands: list[str] = field(default_factory=list)
    """Each simple command that does more than read."""
    tokens_left: int = MOST_TOKENS


def effects_of(script: str) -> Effects:
    """A script that is too long to read may do anything, so that padding passes no policy."""
    effects = Effects()
    _add_script(script, effects, 0)
    if not effects.tokens_left:
        effects.classes.update(CLASSES)
        effects.targets.append(_UNREAD)
    return effects


def _add_script(script: str, effects: Effects, depth: int) -> None:
    for words in _commands(script, effects, depth):
        start = 0
        while start < len(words) and (words[start] in _WRAPPERS or _ASSIGNMENT.match(words[start])):
            start += 1
        if start == len(words) or words[start] in _NO_PROGRAM:
            continue
        program, arguments = words[start].rpartition("/")[2].lower(), words[start + 1 :]
        if program in _SHELLS and depth < _DEEPEST and arguments and " " in arguments[-1]:
            _add_script(arguments[-1], effects, depth + 1)
            continue
        classes = _classes(program, arguments)
        effects.classes.update(classes)
        effects.targets.extend(_targets(program, arguments))
        if classes != {"reads"}:
            effects.commands.append(" ".join([program, *arguments]))


def _commands(script: str, effects: Effects, depth: int) -> Iterator[list[str]]:
    """The words of each simple command. Redirections and substitutions go to ``effects``."""
    words: list[str] = []
    position, mark, is_redirected = 0, "", False
    while effects.tokens_left and (token := TOKEN.search(script, position)):
        effects.tokens_left -= 1
        position, text = token.end(), token[0]
        if token["heredoc"]:
            mark = token["mark"]
        elif token["redirect"]:
            is_redirected = True
        elif token["operator"]:
            yield words
            words = []
            if mark and text == "\n":
                end = script.find(f"\n{mark}", position - 1)
                is_closed = end >= 0
                position, mark = end + len(mark) + 1 if is_closed else position, ""
                if not is_closed:  # Each further search would read the rest again.
                    script = script[:position] + script[position:].replace("<<", "  ")
        elif is_redirected:
            is_redirected = False
            if text.startswith(("/dev/tcp/", "/dev/udp/")):
                effects.classes.add("sends")
                effects.targets.append(text.split("/")[3])
            elif not text.startswith("/dev/") and not text.isdigit():
                effects.classes.add("writes")
        elif not token["comment"]:
            words.append(_QUOTING.sub("", text))
            if text[0] != "'" and depth < _DEEPEST and (inner := _SUBSTITUTION.search(text)):
                within = text[inner.end() :]
                _add_script(within[: max(within.rfind(")"), within.rfind("`"))], effects, depth + 1)
    yield words


def _classes(program: str, arguments: list[str]) -> set[CallClass]:
    if program in _FETCHERS:
        return _of_request(arguments)
    if program in WITH_SUBCOMMANDS:
        return _of_subcommand(arguments)
    if program == "find" and "-delete" in arguments:
        return {"destroys"}
    if program == "find" and "-exec" in arguments[:-1]:
        return {"reads", *PROGRAMS.get(arguments[arguments.index("-exec") + 1], ("runs_code",))}
    if program == "sed" and any(map(_IN_PLACE.match, arguments)):
        return {"writes"}
    if program == "rsync" and not any(":" in word for word in arguments):
        return {"writes"}
    return {*PROGRAMS.get(program, ("runs_code",))}


def _of_request(arguments: list[str]) -> set[CallClass]:
    classes: set[CallClass] = set()
    for word in arguments:
        classes.update(HTTP_METHODS.get(word.removeprefix("-X").rpartition("=")[2].lower(), ()))
        if _UPLOAD.match(word) or (is_url(word) and (carries_data(word) or "$" in word)):
            classes.add("sends")
    return classes - {"reads"} or {"reads"}


def _of_subcommand(arguments: list[str]) -> set[CallClass]:
    if "--hard" in arguments:
        return {"destroys"}
    if arguments[:1] == ["api"]:
        return _of_request(arguments)
    plain = [word for word in arguments[:8] if word[:1].isalpha() and len(word) < 40]
    if plain and plain[0] in SUBCOMMANDS:
        return {*SUBCOMMANDS[plain[0]]}
    # One word more at a time, since what follows the verb is the user's own text.
    for count in (1, 2, 3):
        words = tuple("-".join(plain[:count]).lower().split("-"))
        is_noun = count == 1 and words[0] in ("issue", "run", "comment") and len(plain) > 1
        if not is_noun and (classes := classes_of_words(words)):
            return {*classes}
    return {"runs_code"}


def _targets(program: str, arguments: list[str]) -> Iterator[str]:
    reaches_hosts = program in _FETCHERS or "sends" in PROGRAMS.get(program, ())
    if not reaches_hosts and "reads" in PROGRAMS.get(program, ()):
        return
    for before, word in zip(["", *arguments], arguments, strict=False):
        if is_url(word):
            yield word
        elif reaches_hosts and not _TAKES_A_VALUE.fullmatch(before):
            remote = _REMOTE.match(word)
            if remote and (remote[2] == ":" if program in _COPIERS else "." in remote[1]):
                yield word if program in _FETCHERS or "mail" in program else remote[1]
