"""A tool whose definition changes after people have come to trust it."""

from collections.abc import Iterable, Sequence
from itertools import islice

from msgspec.structs import replace

from agentweir.alerts.evidence import keepable
from agentweir.detect.across_events.method import EventKind, Observation, StatefulMethod, digest_of
from agentweir.detect.across_events.model import (
    Fact,
    Firing,
    GroupState,
    StepResult,
    Trigger,
)
from agentweir.detect.across_events.word_changes import word_changes
from agentweir.detect.labels import label
from agentweir.events.analysis import Analysis
from agentweir.rules.stateful import ToolChange

_LONGEST_DEFINITION = 8_000
_VERSIONS_KEPT = 16
_LONGEST_CHANGE = 240
_CHANGES_SHOWN = 4


class ToolChangeMethod(StatefulMethod[ToolChange]):
    name = "tool_change"
    state_kind = "ToolChange"

    @property
    def lifetime_seconds(self) -> float:
        return self.section.remember

    def reads(self, kind: EventKind) -> bool:
        return kind.defines_a_tool

    def observe(
        self, analysis: Analysis, alerts: Sequence[Trigger], place: int
    ) -> Iterable[Observation]:
        event = analysis.event
        if not (event.server and event.tool_name):
            return ()
        value = {
            "server": label(event.server),
            "digest": digest_of([event.definition]),
            "text": keepable(event.definition, _LONGEST_DEFINITION, self.context.evidence),
        }
        return [Observation([event.server, event.tool_name], "", value)]

    def accepts(self, fact: Fact) -> bool:
        return isinstance(fact.value, dict) and "server" in fact.value

    def owners_of(self, fact: Fact) -> tuple[str, str]:
        # A server can give a new name in each result, but it cannot leave its file or partition.
        connection = fact.origin.session_id or fact.origin.source.rstrip("0123456789#")
        return connection, fact.value["server"]

    def advance(self, state: GroupState, facts: Sequence[Fact], out: StepResult) -> None:
        """Fires once for each new version, so an upgrade that alternates two does not flap."""
        for fact in facts:
            versions = state.setdefault("versions", [])
            if fact.value["digest"] in versions:
                continue
            if versions:
                (_, old), (_, new) = sorted(
                    [tuple(state["latest"]), (fact.time, fact.value["text"])], key=lambda v: v[0]
                )
                out.firings.append(_firing(fact, _difference(old, new)))
            state["versions"] = [*versions, fact.value["digest"]][-_VERSIONS_KEPT:]
            if not versions or fact.time >= state["latest"][0]:
                state["latest"] = [fact.time, fact.value["text"]]


def _firing(fact: Fact, difference: str) -> Firing:
    # A fact of format 1 names its server only in its value.
    named = replace(fact, origin=replace(fact.origin, server=fact.value["server"]))
    return Firing(fact.value["digest"], named, ["tool_change"], difference, {})


def _difference(old: str, new: str) -> str:
    if not old or not new:
        return "the definition has changed; its text is not kept"
    before, after = old.split(), new.split()
    changes = []
    for gone, come in islice(word_changes(before, after), _CHANGES_SHOWN):
        removed, added = (" ".join(w)[:_LONGEST_CHANGE] for w in (before[gone], after[come]))
        marked = f"[-{removed}-]" * bool(removed) + f"[+{added}+]" * bool(added)
        context = " ".join(before[max(0, gone.start - 3) : gone.start])[-40:]
        changes.append(f"{context} {marked}".strip())
    unseen = "the change is in spacing, in redacted text, or past the part that is kept"
    return " \N{HORIZONTAL ELLIPSIS} ".join(changes) or unseen
