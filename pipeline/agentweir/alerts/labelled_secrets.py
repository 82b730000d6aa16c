"""Finds secrets by the name that they are given: in settings, headers, XML, code and commands."""

from agentweir.alerts.command_secrets import COMMAND_SECRETS
from agentweir.alerts.value_patterns import (
    COOKIES,
    LITERAL_VALUE,
    QUOTE,
    SCHEME,
    SPACE,
    STRING,
    VALUE,
    WORD,
    quoted,
)
from agentweir.base.jit import JitPattern, as_ascii

_WORD_START = r"(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
_NAME = (
    r"(?:(?i:pass(?:wor[dt]|wd?|phrase|code|key)|ps?wd|secret|token|credentials?|authorization"
    r"|cookie|(?:api|access|private|secret|account|auth)[ _-]?key|kennwort|contrase.a|mot.de.passe"
    r"|mnemonic|(?:seed|recovery)[ _-]?phrase"
    r"|(?:access|auth|backup|mfa|recovery|security|verification)[ _-]?code"
    # After another word, as in "tests pass: 12", it is only a hint.
    r"|pass(?<!bypass|compass|surpass|trespass|first.pass|second.pass|\S pass))"
    rf"|PW|{_WORD_START}(?i:ps?w|psk|creds|senha))"
)
# These also name much that is no secret, so their values must look the part.
_HINT = (
    rf"(?:{_WORD_START}(?i:pass|auth|sig|signature|hmac|jwt|bearer|salt|assertion|(?-i:sessionid|SESS(?:ION)?ID)"
    r"|code(?<=[?&]code)|key"
    r"(?<!(?:cache|foreign|idempotency|issue|object|partition|primary|project|public|sort).?key)))"
)
# A name may go on, as `SECRET_KEY_BASE` does, unless it then says something about the secret.
_ABOUT = (
    r"(?i:file|path|dir|ur[il]|endpoint|name|id|type|kind|mode|method|provider|env|var|ref|header"
    r"|field|label|count|len|length|size|limit|max|usage|ttl|expir\w++|at|enabled|required|policy)"
    r"s?(?![a-z])"
)
_MORE_WORDS = (
    rf"(?:(?:[_-]++|(?<=[a-z])(?=[A-Z]))(?!{_ABOUT})[A-Za-z][A-Z]*+[a-z]*+|[_-]?\d++){{0,3}}+"
)

_BREAK = r"(?:\\*+[\r\n\x0b])++"
_BLANK = r"(?:\\*+[ \t\x0c])*+"
_LINE_END = rf"(?={_BLANK}(?:{_BREAK}|{QUOTE}|#|\z))"
_ASSIGN = rf"(?:{QUOTE})?\]?{_BLANK}(?:=> *+|:=++|:|=++)"
# In "send the token to X", X is evidence.
_IS = r"(?: (?i:for) \S++)? (?:is|was|provided|=|to(?<=(?i:set|change|changed) [\w ]{1,40})):?"
_WITH_A_DIGIT = rf"""(?=(?:{QUOTE})?[^\s"'\d&,;/]{{0,100}}+\d[^\s"'/]*+(?!/))"""
# What is on the next line may be prose or another key, so it must stand alone or look random.
_ON_NEXT_LINE = (
    rf"(?:{_BLANK}\\)?{_BLANK}{_BREAK}{SPACE}(?:{quoted()}(?!{QUOTE} *+:)"
    rf"|{SCHEME}\K(?![$<{{(\[#`*-])(?=\S{{4}})"
    rf"(?:(?<=  )[\w-]++(?: [\w-]++){{1,7}}+{_LINE_END}|(?=\S*?(?:\d|[a-z][A-Z]{{2}})){WORD}"
    rf"|{WORD}(?<![.?!]){_LINE_END})(?<!:))"
)
_LIST = (
    rf"{SPACE}\[{SPACE}{QUOTE}\K[^\"'\n]++(?:[\"'],{SPACE}{QUOTE}[^\"'\n]*+)*+"
    rf"|{_BLANK}{_BREAK}{_BLANK}- ++\K(?:{STRING}|{WORD})(?<!:){_LINE_END}"
    rf"(?:{_BREAK}{_BLANK}- ++(?:{STRING}|{WORD})(?<!:){_LINE_END})*+"
)
_XML_TEXT = r"(?:[^<]++|<!\[CDATA\[(?:[^\]]++|\](?!\]>))*+\]\]>)++"
_ATTRIBUTES = r"(?:\s[^<>]{0,300}+)?\\*+(?<!/)>"
_ELEMENT = rf"{SPACE}(?:<!\[CDATA\[\K(?:[^\]]++|\](?!\]>))++|\K{_XML_TEXT}(?=<\\*+/))"

_AFTER_A_NAME = [
    # Every cookie of a header, or of a JSON object.
    rf"(?<=(?i:cookie)){_ASSIGN}{SPACE}\K{COOKIES}",
    rf"(?<=(?i:cookie))s?{_ASSIGN}{SPACE}\{{\K(?!{SPACE}{QUOTE}type)[^{{}}]++",
    # A YAML block goes on while its lines are indented as the first one is.
    rf"{_ASSIGN}{_BLANK}[|>]\x0c*+[+\d-]{{0,2}} *+(?:#[^\r\n\x0b]{{0,200}}+)?{_BREAK}(?<indent> ++)"
    rf"\K[^\r\n\x0b]++(?:(?:{_BREAK}(?: ++(?={_BREAK}))?)++\k<indent>[^\r\n\x0b]++)*+",
    # A string in triple quotes, a list, and a single value.
    rf"""{_ASSIGN}{_BLANK}(?:{QUOTE}){{3}}\K(?:[^"']++|["'](?!{QUOTE}))++""",
    rf"s?{_ASSIGN}(?:{_LIST})",
    rf"{_ASSIGN}(?:{_ON_NEXT_LINE}|{_BLANK}{VALUE})",
    # The name is itself a value: `name: DB_PASSWORD`, `key="token"` or `<name>secret</name>`.
    rf"""(?:{QUOTE}(?:,|[^<>\n]{{0,80}}?\s(?=value=)))?{SPACE}(?<=[\s,])(?:{QUOTE})?"""
    rf"(?i:value){_ASSIGN}{_BLANK}{VALUE}",
    rf"{_BLANK}<\\*+/(?i:name|key)>{SPACE}<(?i:value|string)>{_ELEMENT}",
    # In prose, as in "my password is hunter22".
    rf"""(?:{_IS})? ++["']?\K(?=[^\s"'\d]*+\d)[^\s"']{{6,}}+""",
]
_SECRETS = [
    rf"{_NAME}(?:{'|'.join(_AFTER_A_NAME)})",
    # `<token>` in prose is a placeholder, so the element must close, or be cut within a word.
    rf"<(?<tag>[\w:.-]{{0,60}}?{_NAME}){_ATTRIBUTES}"
    rf"(?:{_ELEMENT}(?=(?:\]\]>)?{SPACE}(?:<\\*+/\k<tag>|\z)|<\\*+/(?i:value)>)"
    rf"""|{SPACE}<(?i:value)>{_ELEMENT}|\x0c*+\K\w[^\s<"']{{3,}}+)""",
    # `<property name="token">...`, and `<input value="..." type="password">`.
    rf"<(?!input)[\w:]{{1,30}}+ ++(?i:name|key)=++{QUOTE}[\w.-]{{0,60}}?{_NAME}{QUOTE}"
    rf"{_ATTRIBUTES}(?:{SPACE}<(?i:value)>)?{_ELEMENT}",
    rf"""value=++(?=(?:{STRING})[^<>]{{0,80}}?\s(?i:type|name|key)=++{QUOTE}[\w.-]{{0,60}}?"""
    rf"{_NAME}{QUOTE}){quoted()}",
    r"(?i:bearer|basic)(?<!\wbearer|\wbasic) ++\K(?=[a-zA-Z_.~+/-]*+[\d=]|[\w.~+/=-]{64})"
    r"(?:[\w.~+/=-]|\\++/){8}(?:[\w.~+/=-]++|\\++/)*+",
    # The password of a URL. A long one may run out of the window before its `@`.
    r""":\\*+/\\*+/[^\s:/@"']*+:\K(?:[^\s/"']+(?=@)|[^\s/"']{100,}+\z)""",
]
# Where a key's end is missing, prose may follow. Its lines are long, but for the last.
_KEY_LINE = (
    rf"(?:[^\w+/-]{{0,20}}+(?:\+[^\w-]{{1,20}}+)?(?=[\w+/=\\]{{16}})"
    rf"|{SPACE}(?=[A-Za-z]*+[\d+/=]|\w+?[A-Z]|\w++{_LINE_END}))(?:[\w+/=]++|\\++/)++"
)
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,30}+-----\K"
    rf"(?:{SPACE}[A-Z][\w-]++: [^\r\n\x0b]{{0,200}}+)*+(?:[^-]++(?=-----END)|(?:{_KEY_LINE})++)"
)

_AFTER_A_HINT = [
    # In code a bare word stands for a value, and a lone `key` is as often a dictionary's.
    rf"(?<![^\w?&-](?i:key))(?:=|{_ASSIGN}{_BLANK}(?={QUOTE})|(?<=[_-][A-Za-z\d]{{1,20}}): ++)",
    rf"{_ASSIGN}{_BLANK}{_WITH_A_DIGIT}",
    # An option, Docker's `ENV NAME value`, and `config set NAME value`.
    rf"(?<=(?:[\s\"']-|ENV |(?:setx|(?i:config|configure) (?i:set)) )[\w/:.-]{{1,60}})"
    rf"(?:{QUOTE}, *+| ++)(?!(?:option|flag|argument|with)\b)",
    # A plain word that ends a line or a sentence, unless it reads like "required" or "incorrect".
    r"(?<=(?i:password|passphrase|passcode|requirepass| pw))"
    r"(?: is|(?<=(?:with |require)\w{4,8})) "
    rf"(?=[a-z]{{6,}}+(?<!ed|ing|ect|ory|ary|ive|ble|ent|lid|nal|long|short|strong)\.?{_LINE_END})",
]
_BEFORE_A_STRING = [
    rf"(?:(?<=(?i:password))|{_IS}) ++",
    # `setPassword("...")`, `define("DB_PASSWORD", "...")` and `find("password").fill("...")`.
    r"(?<=(?:set|with)\w{1,20})\(",
    rf"(?:{QUOTE})?\]?{QUOTE}(?:,{SPACE}(?={STRING}\))|\)\.(?:fill|type|send_?[kK]eys)\()",
    # What a browser's tool types into a field of that name.
    rf"""(?:[ \]'-][^"\n]{{0,20}}?)?{QUOTE},(?:{SPACE}{STRING}:{SPACE}{STRING},){{0,2}}?{SPACE}"""
    rf"{QUOTE}(?:text|value){_ASSIGN}{_BLANK}",
]
_LOOSELY_NAMED = [
    rf"(?:{_NAME}|{_HINT}){_MORE_WORDS}(?:{'|'.join(_AFTER_A_HINT)}){LITERAL_VALUE}",
    rf"{_NAME}(?:{'|'.join(_BEFORE_A_STRING)})(?!{QUOTE}[\s,:]){quoted()}",
    rf"{_WORD_START}(?i:pin|t?otp|cv[cv])(?: is|{_ASSIGN})?{_BLANK}(?:{QUOTE})?\K\d{{3,8}}+\b",
]

# Several, since PCRE2 limits the size of one.
_PATTERNS = [
    JitPattern("|".join(group))
    for group in ([_PRIVATE_KEY, *_SECRETS], _LOOSELY_NAMED, COMMAND_SECRETS)
]


def labelled_secrets(text: str) -> list[tuple[int, int]]:
    """The start and end of each value that is named as a secret, in a text from ``unescaped``."""
    data = as_ascii(text)
    return [span for pattern in _PATTERNS for span in pattern.spans(data)]
