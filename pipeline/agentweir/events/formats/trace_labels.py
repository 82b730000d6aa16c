"""Spreads the session, agent and user that one span names over the rest of its trace."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from agentweir.events.context import Context
from agentweir.events.formats import otel_keys as keys
from agentweir.events.formats.span import TraceSpan, label_of
from agentweir.events.memory import LONGEST_NAME, Conversation
from agentweir.events.model import LONGEST_ID

_AGENT_BY_NAME = tuple(key for key in keys.AGENT if key != keys.AGENT_ID)
_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_ADK_AGENT = re.compile(r"agent_run \[(.+)\]")
_LABELS = ("session", "agent", "user")


class TraceLabels(Struct, frozen=True, gc=False):
    session: str
    agent: str
    user: str
    is_delegated: bool = False
    """Another agent started this one, so its prompts are not the user's."""


def labels_of_each(spans: Sequence[TraceSpan], context: Context) -> list[TraceLabels]:
    """A span's own labels, else its nearest ancestor's, else the first that its trace was given."""
    own = [_own_labels(span) for span in spans]
    numbers = {
        (s.trace_id, s.span_id): n for n, s in enumerate(spans) if s.span_id and not s.is_log
    }
    parents = [numbers.get((span.trace_id, span.parent_id)) for span in spans]
    columns = [
        _spread(name, [labels[place] for labels in own], spans, parents, context)
        for place, name in enumerate(_LABELS)
    ]
    tools = _inherited(["tool" * (span.kind in keys.TOOL_KINDS) for span in spans], parents)
    within_tools = [parent is not None and bool(tools[parent]) for parent in parents]
    spread = map(TraceLabels, *columns, within_tools)
    return [_joined(span, labels, context) for span, labels in zip(spans, spread, strict=True)]


def keep_as_session(trace_id: str, context: Context) -> None:
    """Has a trace stay its own session, so that a label which comes late does not cut it in two."""
    names, trace = context.memories.names, Conversation(context.stream, trace_id)
    if not names.get(trace, "trace session"):
        names.put(trace, "trace session", trace_id)


def _own_labels(span: TraceSpan) -> tuple[str, str, str]:
    labels = span.labels()
    session = label_of(labels, keys.SESSION)
    if span.name.startswith("claude_code."):
        # Its conversation id is that of the sub-agent's run.
        session = label_of(labels, ["session.id"]) or session
    agent = label_of(labels, _AGENT_BY_NAME if "traceloop.span.kind" in labels else keys.AGENT)
    # Many frameworks make up an id for each run.
    if _UUID.search(agent, 0, LONGEST_ID):
        agent = label_of(labels, _AGENT_BY_NAME) or agent
    if not agent and span.kind == "agent" and "openinference.span.kind" not in labels:
        agent = label_of(labels, ["traceloop.entity.name"]) or span.name
    elif not agent and (named := _ADK_AGENT.fullmatch(span.name)):
        agent = named[1]
    return session[:LONGEST_ID], agent[:LONGEST_ID], label_of(labels, keys.USER)[:LONGEST_ID]


def _joined(span: TraceSpan, labels: TraceLabels, context: Context) -> TraceLabels:
    """Gives a sub-agent that has a conversation of its own the session of its trace's first agent.

    When that agent itself has a new conversation, as in a batch job, a new task has begun.
    """
    if not (span.parent_id and span.trace_id and labels.session and labels.agent):
        return labels
    names, trace = context.memories.names, Conversation(context.stream, span.trace_id)
    agent, _, session = names.get(trace, "trace root").partition("\n")
    if session == labels.session:
        return labels
    if not session or (agent == labels.agent and not labels.is_delegated):
        root = f"{labels.agent}\n{labels.session}"
        names.put(trace, "trace root", root if len(root) <= LONGEST_NAME else "")
        return labels
    return replace(labels, session=session, is_delegated=True)


def _spread(
    name: str,
    own: list[str],
    spans: Sequence[TraceSpan],
    parents: list[int | None],
    context: Context,
) -> list[str]:
    names, key = context.memories.names, f"trace {name}"
    earlier: dict[str, str] = {"": ""}
    first: dict[str, str] = {}
    for span, label in zip(spans, own, strict=True):
        if span.trace_id not in earlier:
            earlier[span.trace_id] = names.get(Conversation(context.stream, span.trace_id), key)
        if label and span.trace_id and not earlier[span.trace_id] and span.trace_id not in first:
            first[span.trace_id] = label
            # An agent's span ends after all its work, so later spans are another agent's.
            if name != "agent" or not (span.parent_id and span.kind in keys.AGENT_KINDS):
                names.put(Conversation(context.stream, span.trace_id), key, label)
    labels = []
    for span, label, inherited in zip(spans, own, _inherited(own, parents), strict=True):
        known = earlier[span.trace_id]
        if name == "session" and known == span.trace_id != "":
            inherited = known
        labels.append(label or inherited or known or first.get(span.trace_id, ""))
    return labels


def _inherited(own: list[str], parents: list[int | None]) -> list[str]:
    """For each span, the nearest label on the way to its root."""
    if all(own) or not any(own):
        return own
    labels, is_settled = [*own], [*map(bool, own)]
    for start in range(len(own)):
        way: list[int] = []
        number: int | None = start
        while number is not None and not is_settled[number]:
            is_settled[number] = True  # Now, since a log's parents can form a circle.
            way.append(number)
            number = parents[number]
        for child in way:
            labels[child] = "" if number is None else labels[number]
    return labels
