"""Takes claims of a response, such as "Request blocked", out of alerts' messages.

Rules are often written for engines that always block, but only a guard's decision says what was
done. Each sentence that has a word of response is left out whole. That can cost a harmless
sentence, which is the lesser fault.
"""

import re
from collections.abc import Iterable

PLACEHOLDER = re.compile(r"\{\{ *([a-z][\w.]*) *\}\}|\{([a-z][\w.]*)\}")
"""Other braces are prose: some rules quote an attack on a template."""
UNFILLED = "unknown"

# The stems of verbs that mean a response wherever they stand, as in "blocked" and "blocking".
_STOPS = (
    "block|quarantin|terminat|kill|halt|suspend|throttl|rate[- ]limit|intercept|abort|reject|"
    "den[yi]|revok|prevent|bann|stopp|paus|thwart|neutrali[sz]|mitigat|remediat|"
    "(?:block|black|deny)list"
)
# These also describe attacks, as in "a masked payload", so they count only as a report.
_HANDLED = (
    "(?:isolat|refus|dropp|discard|saniti[sz]|redact|mask|stripp|remov|delet|disabl|deactivat|"
    "reduc|restrict|limit|lock|cancell?|suppress|filter|contain|sandbox|disconnect|clos|end|rotat|"
    "invalidat|revert|clear|purg|escalat|disallow|interrupt|notifi|pag|inform|captur|sav|preserv|"
    "activat|enabl|initiat|appli|enforc|open|creat)ed|reset|(?:with)?held|frozen|taken|shut down|"
    "cut off|rolled back|(?:signed|logged) out"
)
_CLAIMS = (
    rf"(?:auto-?)?(?:{_STOPS})ed(?![\w-])",
    rf"(?<!by )(?<!without )(?:{_STOPS})ing",
    rf"(?:will|may|still) (?:{_STOPS})e?",
    rf"(?:been|was|were|will be) (?:\w+ly )?(?:{_HANDLED})",
    rf"(?<!be )(?:{_HANDLED})(?=$|[.!;,:]| (?:and|for|pending|due|the|this)\b)",
    r"(?:was|were|will) not (?:be )?(?:executed|run|sent|delivered|forwarded|allowed)",
    r"(?:in|into|under|on|to) (?:\w+ )?(?:quarantine|isolation|hold|termination|suspension)",
    r"we|agentweir|this rule|the hook",
)
_RESPONSE = re.compile(rf"(?<![\w-])(?:{'|'.join(_CLAIMS)})\b", re.IGNORECASE)
_QUOTATION = re.compile(r'"[^"]*"|`[^`]*`|(?<!\w)\'[^\']*\'(?!\w)')
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?= )|\Z)", re.DOTALL)


def without_claims(text: str, rule_id: str, title: str, log_texts: Iterable[str] = ()) -> str:
    """A template or a message, less its sentences that tell of a response.

    The first sentence names the finding, so the rule's title takes its place if it has to go.
    Quotations and ``log_texts`` are not the rule's own words, so nothing in them is a claim.
    """
    own = masked(text, log_texts)
    own = _QUOTATION.sub(_mask, PLACEHOLDER.sub(_mask, own))
    sentences = [*_SENTENCE.finditer(own)]
    kept = [found for found in sentences if not _RESPONSE.search(found[0])]
    said = [text[found.start() : found.end()] for found in kept]
    if kept and kept[0] is sentences[0]:
        return text if len(kept) == len(sentences) else " ".join(said)
    heading = f"[{rule_id}] {'Matched' if _RESPONSE.search(title) else title}"
    return " ".join([f"{heading.rstrip('.')}.", *said]) if said else heading


def masked(text: str, log_texts: Iterable[str]) -> str:
    """The text with an underscore for each character that is part of one of the log's texts."""
    for part in sorted(filter(None, log_texts), key=len, reverse=True):
        # One plain word could as well be the rule's own, unless a label introduces it.
        label = ": " if part.isalpha() else ""
        text = text.replace(label + part, label + "_" * len(part))
    return text


def _mask(found: re.Match[str]) -> str:
    return "_" * len(found[0])
