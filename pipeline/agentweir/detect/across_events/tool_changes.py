"""A tool whose definition changes after people have come to trust it."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher

from agentweir.detect.across_events.model import Fact, Firing, GroupState, StepResult

_VERSIONS_KEPT = 16
_LONGEST_CHANGE = 240
_CHANGES_SHOWN = 4


def advance(state: GroupState, facts: Sequence[Fact], out: StepResult) -> None:
    """A version alerts once, so a rolling upgrade that alternates two does not flap."""
    for fact in facts:
        versions = state.setdefault("versions", [])
        if fact.value["digest"] in versions:
            continue
        if versions:
            (_, old), (_, new) = sorted(
                [tuple(state["latest"]), (fact.time, fact.value["text"])], key=lambda v: v[0]
            )
            values = {"server": fact.value["server"]}
            out.firings.append(
                Firing(fact.value["digest"], fact, ["tool_change"], _difference(old, new), values)
            )
        state["versions"] = [*versions, fact.value["digest"]][-_VERSIONS_KEPT:]
        if not versions or fact.time >= state["latest"][0]:
            state["latest"] = [fact.time, fact.value["text"]]


def _difference(old: str, new: str) -> str:
    if not old or not new:
        return "the definition has changed; its text is not kept"
    before, after = old.split(), new.split()
    changes = []
    for kind, i, j, k, m in SequenceMatcher(None, before, after).get_opcodes():
        if kind != "equal":
            removed, added = (
                " ".join(words)[:_LONGEST_CHANGE] for words in (before[i:j], after[k:m])
            )
            marked = f"[-{removed}-]" * bool(removed) + f"[+{added}+]" * bool(added)
            context = " ".join(before[max(0, i - 3) : i])[-40:]
            changes.append(f"{context} {marked}".strip())
    unseen = "the change is in spacing, in redacted text, or past the part that is kept"
    return " \N{HORIZONTAL ELLIPSIS} ".join(changes[:_CHANGES_SHOWN]) or unseen
