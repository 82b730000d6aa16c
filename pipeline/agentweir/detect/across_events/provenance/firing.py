"""Makes the fields of a provenance alert, and its evidence from them."""

from agentweir.alerts.ties import LINK, tie_in_words
from agentweir.detect.across_events.model import Fact, Firing
from agentweir.detect.across_events.provenance.notes import Action, KeptPassage
from agentweir.detect.across_events.provenance.ties import ACTION, PHRASE, Tie
from agentweir.detect.prose import digests
from agentweir.detect.prose.plain import decoded, plain

_VALUE_KINDS = {
    digests.ADDRESS: "address",
    digests.DOTTED_NAME: "host_or_file",
    digests.PATH: "path",
    digests.ID: "id",
    digests.PHRASE: "phrase",
}


def firing(fact: Fact, passage: KeptPassage, tie: Tie) -> Firing:
    """The texts come from the notes, which hold only what the ``evidence`` setting allows."""
    action: Action = fact.value
    tool = fact.origin.tool_name or "a tool"
    value_kind, value = _tied_value(tie, action, passage)
    fields = {
        "tie": tie.kind,
        "value_kind": value_kind,
        "tied_value": _one_line(value),
        "action_text": _one_line(action["text"]),
        "passage_source": passage["source"],
        "passage_text": _one_line(passage["text"]),
        "suspected_by": ", ".join(passage["rules"]) or f"the model, score {passage['score']:.2f}",
    }
    evidence = _evidence(fields, tool)
    values = {"deed": "gave a link in its answer" if tie.kind == LINK else f"called {tool}"}
    identity, related = f"{fact.role} {fact.id}", tuple(passage["alerts"])
    match_end = evidence.index("\n")
    return Firing(identity, fact, [tie.kind], evidence, values, related, match_end, fields)


def _tied_value(tie: Tie, action: Action, passage: KeptPassage) -> tuple[str, str]:
    """The value's kind, and the value itself if one of the texts that were kept shows it."""
    texts = (decoded(plain(text)) for text in (passage["text"], action["text"]))
    shown = next(filter(None, (digests.words_of(tie.digest, text) for text in texts)), "")
    if tie.kind == ACTION:
        return "action", f"{', '.join(action['acts'])} {shown}"
    if not shown and tie.digest in action["domains"]:
        return "domain", action["domains"][tie.digest]
    is_command = tie.kind == PHRASE and action["is_shell"]
    return "command" if is_command else _VALUE_KINDS[tie.digest[0]], shown


def _evidence(fields: dict[str, str], tool: str) -> str:
    label = "Answer:" if fields["tie"] == LINK else f"Call: {tool}"
    lines = [
        f"Tied by {tie_in_words(fields['value_kind'], fields['tied_value'])}",
        f"{label} {fields['action_text']}",
        "Passage at {passage_source} ({suspected_by}): {passage_text}".format_map(fields),
    ]
    # Log text has no line of its own, so it cannot pose as one of these.
    return "\n".join(_one_line(line).rstrip(":") for line in lines)


def _one_line(text: str) -> str:
    return " ".join(text.split())
