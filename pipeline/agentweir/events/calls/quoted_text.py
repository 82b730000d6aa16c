"""Finds the text that a shell command only quotes: its messages, search patterns and comments."""

import re
from collections.abc import Iterator

from agentweir.events.calls.files import Mention, mention_in_file
from agentweir.events.calls.script import QUOTED, SUBSTITUTION, SimpleCommand, read_script
from agentweir.events.calls.vocabulary import word_set

MentionedPart = tuple[int, int, Mention]

_PRINTERS = word_set("echo printf cat tee")
_SEARCHERS = word_set("grep egrep fgrep rg ag ack")
_TAKE_MESSAGES = word_set("git gh glab hg jj svn")
_FILTERS = _PRINTERS | _SEARCHERS | _TAKE_MESSAGES | word_set("head tail sort uniq wc cut jq less")
_RUN_THEIR_TEXT = word_set("eval source . xargs")
_MESSAGE_OPTION = re.compile(r"-[a-z]{0,3}[mbtSG]|--(?:message|body|title|notes|comment|grep)")
_OPTION_WITH_VALUE = re.compile(r"-[ABCgmt]|--(?:include|exclude|glob|type)")
_GIVES_THE_PATTERN = re.compile(r"-[a-zA-Z]{0,8}[ef]|--(?:regexp|file|pre)\b")
_VARIABLE = re.compile(r"\$\w++")
# What follows `bash -c`. With no escapes in it, it nests only twice.
_PLAIN_SCRIPT = re.compile(r"""'[^']*+'|"[^"\\$`]*+\"""")
_MOST_FILES = 50


def quoted_stretches(script: str) -> list[MentionedPart]:
    """Where a script holds text that it does not run. In doubt, text counts as run."""
    if not (read := read_script(script)):
        return []
    parts: list[MentionedPart] = [(*comment, "quoted_text") for comment in read.comments]
    printing = _mention_by_printing(read.commands)
    for command in read.commands:
        parts += _parts_of(command, None if command.is_substituted else printing)
    return parts


def _mention_by_printing(commands: list[SimpleCommand]) -> Mention | None:
    """What it is for this script to print a text. None if anything in it may run that text."""
    files = {name for command in commands for name in command.files}
    if len(files) > _MOST_FILES or any(map(_may_run_text, commands)):
        return None
    others = " ".join(w[0] for each in commands if each.program not in _FILTERS for w in each.words)
    kinds = {None if name.rpartition("/")[2] in others else mention_in_file(name) for name in files}
    return None if None in kinds else "file_content" if "file_content" in kinds else "quoted_text"


def _may_run_text(command: SimpleCommand) -> bool:
    is_named_by_text = command.words and "$" in command.words[0][0][:2]
    is_fed = command.is_piped_into and command.program not in _FILTERS
    return bool(command.program in _RUN_THEIR_TEXT or is_named_by_text or is_fed)


def _parts_of(command: SimpleCommand, printing: Mention | None) -> Iterator[MentionedPart]:
    program, arguments = command.program, command.words[1:]
    if program in _SEARCHERS or (program == "git" and arguments and arguments[0][0] == "grep"):
        yield from _quoted_in(_patterns(arguments[program == "git" :]), "quoted_text")
    elif program in _TAKE_MESSAGES:
        pairs = zip(command.words, arguments, strict=False)
        yield from _quoted_in([w for b, w in pairs if _is_message(b[0], w[0])], "quoted_text")
        yield from ((*document, "quoted_text") for document in command.documents)
    elif printing and program in _PRINTERS:
        yield from _quoted_in(arguments if program in ("echo", "printf") else [], printing)
        yield from ((*document, printing) for document in command.documents)
    elif printing and command.words and _PLAIN_SCRIPT.fullmatch(command.words[0][0]):
        offset = command.words[0].start() + 1
        for start, end, mention in quoted_stretches(command.words[0][0][1:-1]):
            yield offset + start, offset + end, mention


def _quoted_in(words: list[re.Match[str]], mention: Mention) -> Iterator[MentionedPart]:
    """What stands between quotes in these words, less the variables that are expanded."""
    for word in words:
        for quoted in QUOTED.finditer(word.string, *word.span()):
            start, end = quoted.start() + 1, quoted.end() - 1
            if quoted["single"]:
                yield start, end, mention
            elif quoted["double"] and not SUBSTITUTION.search(quoted[0]):
                for variable in _VARIABLE.finditer(word.string, start, end):
                    yield start, variable.start(), mention
                    start = variable.end()
                yield start, end, mention


def _is_message(before: str, word: str) -> bool:
    return any(map(_MESSAGE_OPTION.fullmatch, (before, word.partition("=")[0])))


def _patterns(arguments: list[re.Match[str]]) -> list[re.Match[str]]:
    """A searcher's patterns. Its other words are files, which it reads."""
    pairs = list(zip(["", *(word[0] for word in arguments)], arguments, strict=False))
    if any(_GIVES_THE_PATTERN.match(word[0]) for word in arguments):
        return [word for before, word in pairs if before == "-e"]
    return [w for b, w in pairs if w[0][0] != "-" and not _OPTION_WITH_VALUE.fullmatch(b)][:1]
