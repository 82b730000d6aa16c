"""Finds secrets by the name that they are given: in settings, headers, XML and commands."""

from functools import cache
from typing import Any

import pcre2

# In these patterns `\K` keeps what comes before it: a secret's name is evidence, and only its value
# is not. Repeats are possessive or bounded, so that time stays linear. They read the text as
# `unescaped` leaves it: `\x0b` is an escaped line break, and a quote may follow backslashes.
_NAME = (
    r"(?i:pass(?:word|wd|phrase)|pwd|secret|token|credentials?|authorization|cookie"
    r"|(?:api|access|private|secret|account|auth)[ _-]?key)"
)
_QUOTE = r"""\\*+["']"""
_BREAK = r"(?:\\*+[\r\n\x0b])++"
_BLANK = r"(?:\\*+[ \t\x0c])*+"
_SPACE = r"(?:\\*+\s)*+"
_LINE_END = rf"(?={_BLANK}(?:{_BREAK}|{_QUOTE}|#|\z))"
_WORD = r"""(?:[^\s"'\\&,;]++|\\++(?=[^\s"']))++"""
_SCHEME = r"(?i:(?:bearer|basic|token|bot|negotiate|ntlm|api-?key) ++)?"
_ASSIGN = rf"(?:{_QUOTE})?\]?{_BLANK}(?:=> *+|:=++|:|=++)"


def _quoted(prefix: str = "", shortest: int = 3) -> str:
    """A pattern for a string in either kind of quotes, escaped or not, from its prefix on."""
    forms = []
    for quote in "\"'":
        # `print("Password: ") ...` opens no string.
        start = rf"{prefix}(?![,;)]++\s)\K(?=(?:[^{quote}\n]|(?<=\\).){{{shortest}}})"
        forms += [
            rf"{quote}{start}(?:[^{quote}\\\n]++|\\.)++",
            rf"(\\++){quote}{start}(?:[^{quote}\\\n]++|(?!\g{{-1}}{quote})\\++{quote}?)++",
        ]
    return f"(?:{'|'.join(forms)})"


_VALUE = rf"""(?:{_quoted()}|{_SCHEME}\K(?![$<{{(]|\[[\s\\"'])(?=[^\s"'&,;]{{4}}){_WORD})"""
_STRING = rf"""{_QUOTE}[^"'\n]*+["']"""
# What is on the next line may be prose or another key, so it must stand alone or look random.
_ON_NEXT_LINE = (
    rf"(?:{_BLANK}\\)?{_BLANK}{_BREAK}{_SPACE}(?:{_quoted()}(?!{_QUOTE} *+:)"
    rf"|{_SCHEME}\K(?![$<{{(\[#`*-])(?=\S{{4}})"
    rf"(?:(?<=  )[\w-]++(?: [\w-]++){{1,7}}+{_LINE_END}|(?=\S*?(?:\d|[a-z][A-Z]{{2}})){_WORD}"
    rf"|{_WORD}(?<![.?!]){_LINE_END})(?<!:))"
)
_LIST = (
    rf"{_SPACE}\[{_SPACE}{_QUOTE}\K[^\"'\n]++(?:[\"'],{_SPACE}{_QUOTE}[^\"'\n]*+)*+"
    rf"|{_BLANK}{_BREAK}{_BLANK}- ++\K(?:{_STRING}|{_WORD})(?<!:){_LINE_END}"
    rf"(?:{_BREAK}{_BLANK}- ++(?:{_STRING}|{_WORD})(?<!:){_LINE_END})*+"
)
_COOKIE_NAME = r"[\w.%$!#*+|~:@\[\]-]++"
_COOKIE = (
    rf"(?:(?i:expires)=++\w++, [\w -]++:\d\d:\d\d GMT|{_COOKIE_NAME}=++"
    # Only a value that another cookie follows may hold spaces.
    rf"(?:[^;\r\n\x0b]{{1,200}}+(?=; ?{_COOKIE_NAME}=)"
    rf"""|{_QUOTE}[^\s"';]*+["']|(?:[^\s"';\\]++|\\++(?=[^\s"']))*+))"""
)
_COOKIES = rf"{_COOKIE}(?:(?:[;,]++|(?<=,)) *+(?:{_COOKIE}|{_COOKIE_NAME}(?=[;,])))*+"
_XML_TEXT = r"(?:[^<]++|<!\[CDATA\[(?:[^\]]++|\](?!\]>))*+\]\]>)++"
_ATTRIBUTES = r"(?:\s[^<>]{0,300}+)?\\*+(?<!/)>"
_ELEMENT = rf"{_SPACE}(?:<!\[CDATA\[\K(?:[^\]]++|\](?!\]>))++|\K{_XML_TEXT}(?=<\\*+/))"
_USER = r"""(?![+%$]|\d++:\d++\s)[^ \t\n"':/]{0,200}+:(?!\\*+/\\*+/|\$[A-Z_{(])"""
_NEXT_ARGUMENT = rf"(?:{_QUOTE},{_SPACE}|(?=\s){_SPACE})"
# These take `-u user:group`, or a host and a path.
_NO_LOGIN = r"(?<!(?:docker|podman|rsync|kubectl) (?:(?!curl)[^\n\x0b|;&]){0,120})"

_AFTER_A_NAME = [
    # Every cookie of a header, or of a JSON object.
    rf"(?<=(?i:cookie)){_ASSIGN}{_SPACE}\K{_COOKIES}",
    rf"(?<=(?i:cookie))s?{_ASSIGN}{_SPACE}\{{\K(?!{_SPACE}{_QUOTE}type)[^{{}}]++",
    # A YAML block goes on while its lines are indented as the first one is.
    rf"{_ASSIGN}{_BLANK}[|>]\x0c*+[+\d-]{{0,2}} *+(?:#[^\r\n\x0b]{{0,200}}+)?{_BREAK}(?<indent> ++)"
    rf"\K[^\r\n\x0b]++(?:(?:{_BREAK}(?: ++(?={_BREAK}))?)++\k<indent>[^\r\n\x0b]++)*+",
    # A string in triple quotes, a list, and a single value.
    rf"""{_ASSIGN}{_BLANK}(?:{_QUOTE}){{3}}\K(?:[^"']++|["'](?!{_QUOTE}))++""",
    rf"s?{_ASSIGN}(?:{_LIST})",
    rf"{_ASSIGN}(?:{_ON_NEXT_LINE}|{_BLANK}{_VALUE})",
    # The name is itself a value: `name: DB_PASSWORD`, `key="token"` or `<name>secret</name>`.
    rf"""(?:{_QUOTE}(?:,|[^<>\n]{{0,80}}?\s(?=value=)))?{_SPACE}(?<=[\s,])(?:{_QUOTE})?"""
    rf"(?i:value){_ASSIGN}{_BLANK}{_VALUE}",
    rf"{_BLANK}<\\*+/(?i:name|key)>{_SPACE}<(?i:value|string)>{_ELEMENT}",
    # In prose, as in "my password is hunter22".
    r"""(?: is)? ++["']?\K(?=[^\s"'\d]*+\d)[^\s"']{6,}+""",
]
_SECRETS = [
    rf"{_NAME}(?:{'|'.join(_AFTER_A_NAME)})",
    # `<token>` in prose is a placeholder, so the element must close, or be cut within a word.
    rf"<(?<tag>[\w:.-]{{0,60}}?{_NAME}){_ATTRIBUTES}"
    rf"(?:{_ELEMENT}(?=(?:\]\]>)?{_SPACE}(?:<\\*+/\k<tag>|\z)|<\\*+/(?i:value)>)"
    rf"""|{_SPACE}<(?i:value)>{_ELEMENT}|\x0c*+\K\w[^\s<"']{{3,}}+)""",
    # `<property name="token">...`, and `<input value="..." type="password">`.
    rf"<(?!input)[\w:]{{1,30}}+ ++(?i:name|key)=++{_QUOTE}[\w.-]{{0,60}}?{_NAME}{_QUOTE}"
    rf"{_ATTRIBUTES}(?:{_SPACE}<(?i:value)>)?{_ELEMENT}",
    rf"""value=++(?=(?:{_STRING})[^<>]{{0,80}}?\s(?i:type|name|key)=++{_QUOTE}[\w.-]{{0,60}}?"""
    rf"{_NAME}{_QUOTE}){_quoted()}",
    r"(?i:bearer|basic)(?<!\wbearer|\wbasic) ++\K(?=[a-zA-Z_.~+/-]*+[\d=]|[\w.~+/=-]{64})"
    r"(?:[\w.~+/=-]|\\++/){8}(?:[\w.~+/=-]++|\\++/)*+",
    # The password of a URL. A long one may run out of the window before its `@`.
    r""":\\*+/\\*+/[^\s:/@"']*+:\K(?:[^\s/"']+(?=@)|[^\s/"']{100,}+\z)""",
    # Options: `-u name:password`, `-u key:`, `--cookie`, `--password` and `-p`.
    rf"-(?<![\w-]-)(?:-(?:proxy-)?user(?:{_NEXT_ARGUMENT}|=++)"
    rf"|[a-zA-Z]{{0,5}}[uU]{_NEXT_ARGUMENT}|[uU]){_NO_LOGIN}"
    rf"""(?:{_quoted(_USER, 1)}|{_USER}\K[^\s"']++"""
    rf"""|(?:{_QUOTE})?\K[\w.-]{{8,}}+(?=:[\s"'\\]|:\z))""",
    rf"-(?<![\w-]-)(?:b|-cookie)(?: ++|=++)(?:{_QUOTE}|(?<=cookie.)|(?<=curl -b ))\K{_COOKIES}",
    rf"--(?<![\w-]--)[\w-]{{0,30}}?{_NAME} ++(?!-|(?:option|flag|argument|with)\b){_VALUE}",
    rf"(?:sshpass -p *+|(?:mysql|mariadb)[^\n\x0b|;&]{{0,200}}? -p){_VALUE}",
]
# Where a key's end is missing, prose may follow. Its lines are long, but for the last.
_KEY_LINE = (
    rf"(?:[^\w+/-]{{0,20}}+(?:\+[^\w-]{{1,20}}+)?(?=[\w+/=\\]{{16}})"
    rf"|{_SPACE}(?=[A-Za-z]*+[\d+/=]|\w+?[A-Z]|\w++{_LINE_END}))(?:[\w+/=]++|\\++/)++"
)
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,30}+-----\K"
    rf"(?:{_SPACE}[A-Z][\w-]++: [^\r\n\x0b]{{0,200}}+)*+(?:[^-]++(?=-----END)|(?:{_KEY_LINE})++)"
)
# Each keeps its length, so that positions stay true.
_ESCAPES = {
    "\\n": "\x0b\x0b",
    "\\r": "\r\r",
    "\\t": "\x0c\x0c",
    "\\u0022": '\\\\\\\\\\"',
    "\\u0027": "\\\\\\\\\\'",
    "\\u003d": "======",
    "\\u002B": "++++++",
    **dict.fromkeys(["\\u003c", "\\u003C"], "     <"),
    **dict.fromkeys(["\\u003e", "\\u003E"], ">" + "\x0c" * 5),
    "&lt;": "   <",
    "&gt;": ">" + "\x0c" * 3,
    "&quot;": '\\\\\\\\\\"',
    **dict.fromkeys("\xa0\u2002\u2003\u2009\u202f\u3000", " "),
}


def unescaped(text: str) -> str:
    """The text at the same length, with plain characters in place of common escapes."""
    if "\\" in text or "&" in text or not text.isascii():
        for escape, plain in _ESCAPES.items():
            if escape[0] in text:
                text = text.replace(escape, plain)
    return text


@cache
def _pattern() -> Any:
    return pcre2.compile("|".join([_PRIVATE_KEY, *_SECRETS]).encode(), pcre2.ASCII)


def labelled_secrets(text: str) -> list[tuple[int, int]]:
    """The start and end of each value that is named as a secret, in a text from ``unescaped``."""
    # With one byte for each character, the engine need not count characters at each match.
    return [found.span() for found in _pattern().finditer(text.encode("ascii", "replace"))]
