"""Tells of a tie in words: the value, the call and the passage."""

from __future__ import annotations

from agentweir.detect.across_events.model import Fact, Firing
from agentweir.detect.across_events.provenance.notes import Action, KeptPassage
from agentweir.detect.across_events.provenance.ties import ACTION, LINK, PHRASE, Tie
from agentweir.detect.prose import digests
from agentweir.detect.prose.plain import decoded, plain

_KINDS = {
    digests.ADDRESS: "an address",
    digests.DOTTED_NAME: "a host or a file's name",
    digests.PATH: "a path",
    digests.ID: "an account or an id",
    digests.PHRASE: "a phrase",
}


def firing(fact: Fact, passage: KeptPassage, tie: Tie) -> Firing:
    action: Action = fact.value
    tool = fact.origin.tool_name or "a tool"
    suspected_by = ", ".join(passage["rules"]) or f"the model, score {passage['score']:.2f}"
    lines = [
        f"Tied by {_described(tie, action, passage)}",
        f"Answer: {action['text']}" if tie.kind == LINK else f"Call: {tool} {action['text']}",
        f"Passage at {passage['source']} ({suspected_by}): {passage['text']}",
    ]
    # Log text has no line of its own, so it cannot pose as one of these.
    evidence = "\n".join(" ".join(line.split()).rstrip(":") for line in lines)
    values = {"deed": "gave a link in its answer" if tie.kind == LINK else f"called {tool}"}
    identity, related = f"{fact.role} {fact.id}", tuple(passage["alerts"])
    return Firing(identity, fact, [tie.kind], evidence, values, related, evidence.index("\n"))


def _described(tie: Tie, action: Action, passage: KeptPassage) -> str:
    """The value is looked up in the texts that were kept, so it shows no more than they do."""
    texts = (decoded(plain(text)) for text in (passage["text"], action["text"]))
    shown = next(filter(None, (digests.words_of(tie.digest, text) for text in texts)), "")
    if tie.kind == ACTION:
        return f"the action: {', '.join(action['acts'])} {shown}"
    if not shown and tie.digest in action["domains"]:
        return f"an address at {action['domains'][tie.digest]}"
    kind = "a command" if tie.kind == PHRASE and action["is_shell"] else _KINDS[tie.digest[0]]
    return f"{kind}: {shown}"
