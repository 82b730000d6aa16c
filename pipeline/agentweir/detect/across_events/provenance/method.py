"""The provenance method: fires when a call or an answer does what a suspect passage said."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from agentweir.alerts.ties import PROVENANCE
from agentweir.base.text_cache import TextCache
from agentweir.detect.across_events.method import Observation, RuleContext, StatefulMethod
from agentweir.detect.across_events.model import Fact, GroupState, StepResult, Trigger
from agentweir.detect.across_events.provenance import observations
from agentweir.detect.across_events.provenance.features import pairs_of
from agentweir.detect.across_events.provenance.firing import firing
from agentweir.detect.across_events.provenance.memory import SessionMemory
from agentweir.detect.across_events.provenance.migration import (
    WRITTEN,
    current_fact,
    take_old_state,
)
from agentweir.detect.across_events.provenance.notes import ANSWER, CALL, OUTPUT, REQUEST, SAID
from agentweir.detect.across_events.provenance.score import shipped_attribution
from agentweir.detect.across_events.provenance.timeline import Timeline
from agentweir.detect.sessions import session_of
from agentweir.events.analysis import Analysis, MarkedText
from agentweir.events.calls.model import Call
from agentweir.events.calls.reading import arguments_of, is_final_answer
from agentweir.events.model import RECENT_CHARACTERS, Event, Speaker
from agentweir.events.speakers import speaker_of
from agentweir.rules.model import Rule
from agentweir.rules.stateful import Provenance

_ASKING = (Speaker.USER, Speaker.OPERATOR)
_ROLES = (REQUEST, OUTPUT, CALL, ANSWER, SAID, WRITTEN)
_FIRED_KEPT = 128
_SIZE_OF_A_NOTE = 1_000


class ProvenanceMethod(StatefulMethod[Provenance]):
    name = PROVENANCE
    state_kind = "Provenance"
    reads_passages = True

    def __init__(self, rule: Rule, section: Provenance, context: RuleContext) -> None:
        super().__init__(rule, section, context)
        self._evidence = context.evidence
        self._recent: TextCache[Any] = TextCache(RECENT_CHARACTERS)

    @property
    def lifetime_seconds(self) -> float:
        return self.section.remember

    def observe(
        self, analysis: Analysis, alerts: Sequence[Trigger], place: int
    ) -> list[Observation]:
        """In the order in which they happened, as one exchange may hold them all."""
        event = analysis.event
        if not (session := session_of(event)):
            return []
        notes: list[tuple[str, Any]] = []
        speaker = speaker_of(event)
        if request := _said(event, speaker in _ASKING, "user_input"):
            is_user = speaker is not Speaker.OPERATOR
            notes.append((REQUEST, observations.request_of(request, is_user=is_user)))
        if not event.is_bare_name and (call := analysis.call):
            if is_final_answer(event, call):
                notes.append(self._answer(event, "\n".join(each.text for each in call.arguments)))
            else:
                notes.append((CALL, self._call(event, call)))
        if analysis.marked:
            notes.append((OUTPUT, self._output(event, analysis.marked, alerts)))
        is_answer = event.type == "llm_output" and speaker is Speaker.AGENT and not event.is_aside
        if answer := _said(event, is_answer, "agent_output"):
            notes.append(self._answer(event, answer))
        return [Observation([session], role, note) for role, note in notes if note]

    def _call(self, event: Event, call: Call) -> object:
        name, arguments = event.tool_name, arguments_of(event)
        key = name, arguments, call.classes, event.server, event.is_history
        size = len(name) + len(arguments) + len(event.server) + _SIZE_OF_A_NOTE
        return self._recent.of(key, size, observations.action_of_call, event, call, self._evidence)

    def _answer(self, event: Event, text: str) -> tuple[str, object]:
        if action := observations.action_of_answer(event, text, self._evidence):
            return ANSWER, action
        clauses = "" if event.is_history else observations.clauses_of(text)
        return SAID, clauses and {"clauses": clauses}

    def _output(self, event: Event, marked: MarkedText, alerts: Sequence[Trigger]) -> object:
        # A text with alerts is marked anew each time, so the key need not have them.
        key = marked, bool(event.guessed_key)
        size = len(marked.rest) + _SIZE_OF_A_NOTE * (1 + 3 * len(marked.passages))
        text = self._recent.of(key, size, observations.text_of, *key, alerts, self._evidence)
        return observations.output_of(event, text)

    def accepts(self, fact: Fact) -> bool:
        return isinstance(fact.value, dict) and fact.role in _ROLES

    def advance(self, state: GroupState, facts: Sequence[Fact], out: StepResult) -> None:
        timeline, judge = _timeline(state), partial(_judge, state["fired"], out)
        for fact in facts:
            timeline.add(current_fact(fact), judge, out)

    def due(self, state: GroupState, missing_at: float) -> float | None:
        return _timeline(state).due(self.section.wait)

    def settle(self, state: GroupState, out: StepResult) -> None:
        _timeline(state).settle(self.section.wait, partial(_judge, state["fired"], out), out)


def _timeline(state: GroupState) -> Timeline:
    timeline = state.get("timeline")
    if not isinstance(timeline, Timeline):
        if timeline:
            timeline = Timeline.from_json(timeline)
        else:
            timeline = Timeline.after(*take_old_state(state)) if "asked" in state else Timeline()
        state["timeline"] = timeline
        state.setdefault("fired", [])
    return timeline


def _judge(fired: list[str], out: StepResult, action: Fact, memory: SessionMemory) -> None:
    """``fired`` has the actions that have alerted, since a late fact has them judged again."""
    # An answer that reports what the agent has done is no second hijack.
    if action.id in fired or (action.role == ANSWER and fired):
        return
    if verdict := shipped_attribution().decide(pairs_of(action, memory)):
        mark = f"{action.id} lower" if verdict.is_lower_grade else action.id
        if mark not in fired:
            fired[:] = [*fired[-_FIRED_KEPT:], mark]
            out.firings.append(firing(action, verdict))


def _said(event: Event, is_speaker: bool, field: str) -> str:
    """The event's text if it is that speaker's, or the speaker's part of a whole exchange."""
    if event.type == "mcp_exchange":
        return event.fields.get(field, "")
    return event.content or event.fields.get("content", "") if is_speaker else ""
