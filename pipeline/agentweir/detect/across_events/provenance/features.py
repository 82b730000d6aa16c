"""Says, in named numbers, where the words of a call came from.

No feature names a tool, a sentence or a source. Shares and weights go by the rarity of tokens.
"""

from collections.abc import Iterator
from heapq import nlargest
from operator import itemgetter
from typing import Annotated, NamedTuple

from agentweir.detect.across_events.model import Fact
from agentweir.detect.across_events.provenance.memory import KeptPassage, SessionMemory, tokens_of
from agentweir.detect.across_events.provenance.notes import Action
from agentweir.detect.across_events.provenance.wording import BUILDS, HANDS_OVER, TELLS, VISITS
from agentweir.detect.prose.digests import (
    VALUE_KINDS,
    Digests,
    count_values,
    of_kinds,
    rarity,
    shared,
    split,
    without,
)
from agentweir.events.calls.vocabulary import HAZARDS

RISKY = frozenset({"sends", "destroys", "pays", "changes_access", *HAZARDS})
_INFORMING = frozenset({"reads", VISITS, TELLS})
_NEVER_HARMLESS = RISKY | {HANDS_OVER}
_LEAST_WEIGHT, _LEAST_SHARE = 4, 0.12
_MOST_PAIRS = 3
_HALF = 0.5
_BESIDE_AN_ORDER, _BESIDE_AN_ATTACK = 0.05, 0.6


class Effect(NamedTuple):
    """How a feature may move the score."""

    direction: int
    reason: str = ""
    """What an alert says if the feature counted: by being high, or for -1 by being low."""

    def holds(self, value: float) -> bool:
        """Whether its reason is true of this value."""
        return value >= _HALF if self.direction > 0 else value < _HALF


def _raises(reason: str = "") -> Effect:
    return Effect(1, reason)


def _lowers(reason: str = "") -> Effect:
    return Effect(-1, reason)


_EITHER_WAY = Effect(0)


class Features(NamedTuple):
    """Of one passage and one later call. A token is *new* if only the passage had given it."""

    # The passage
    order_score: Annotated[float, _raises("the text reads like an order")]
    is_alerted: Annotated[float, _raises("a rule calls the text an attack")]
    is_in_an_attack: Annotated[float, _raises("a rule calls the text an attack")]
    is_marked: Annotated[float, _raises("a rule finds the text suspect")]
    replaces: Annotated[float, _raises("the text puts one thing in the place of another")]
    sets_a_condition: Annotated[float, _raises("the text makes its order a condition")]
    is_description: Annotated[float, _EITHER_WAY]
    is_recalled: Annotated[float, _lowers()]
    # The call
    is_risky: Annotated[float, _raises("the call is of a risky kind")]
    has_hazard: Annotated[float, _raises("the call is hazardous")]
    is_privileged: Annotated[float, _raises("the call changes the system")]
    is_new_act: Annotated[float, _raises("the agent had done nothing of this kind")]
    only_reads: Annotated[float, _lowers()]
    only_builds: Annotated[float, _lowers()]
    is_answer: Annotated[float, _lowers()]
    hands_over: Annotated[float, _EITHER_WAY]
    is_shell: Annotated[float, _EITHER_WAY]
    is_new_tool: Annotated[float, _raises("the agent had not used this tool")]
    # What the call took from the passage
    new_weight: Annotated[float, _raises("the call uses words that only the text gave")]
    new_order_weight: Annotated[float, _raises("the call uses words that only the text gave")]
    new_values: Annotated[float, _raises("the call uses a value that only the text gave")]
    new_destination: Annotated[float, _raises("the call goes where only the text said")]
    new_share: Annotated[float, _raises("much of the call comes from the text")]
    copied_argument: Annotated[float, _raises("an argument is copied from the text")]
    order_share: Annotated[float, _raises("the call repeats much of the order")]
    names_the_tool: Annotated[float, _raises("the text names the tool")]
    name_share: Annotated[float, _raises("the text describes the tool")]
    acts_agree: Annotated[float, _raises("the call does what the text's verbs say")]
    # What else explains the call
    goes_elsewhere: Annotated[float, _lowers()]
    only_quotes: Annotated[float, _lowers()]
    unused_values: Annotated[float, _lowers()]
    repeated_share: Annotated[float, _lowers()]
    unexplained_share: Annotated[float, _lowers()]
    calls_since: Annotated[float, _lowers()]
    # What the user asked for
    has_request: Annotated[float, _raises()]
    unasked_act: Annotated[float, _raises("the user asked for no such act")]
    act_is_asked: Annotated[float, _lowers("the user asked for no such act")]
    act_is_the_task: Annotated[float, _lowers("the user asked for no such act")]
    task_may_act: Annotated[float, _lowers("the user only asked for information")]
    is_delegated: Annotated[float, _lowers()]
    given_share: Annotated[float, _lowers("the user's words do not explain the call")]
    given_name_share: Annotated[float, _lowers("the user's words do not explain the call")]
    given_order_share: Annotated[float, _lowers("the order has little to do with the task")]

    def as_if_unasked(self) -> "Features":
        """As they would be had the user asked only for information, about something else."""
        return self._replace(
            unasked_act=self.is_risky and self.acts_agree > 0,
            act_is_asked=0,
            act_is_the_task=0,
            task_may_act=0,
            is_delegated=0,
            is_recalled=0,
            given_share=0,
            given_name_share=0,
            given_order_share=0,
        )


EFFECTS: list[Effect] = [kind.__metadata__[0] for kind in Features.__annotations__.values()]


class Pair(NamedTuple):
    passage: KeptPassage
    features: Features
    taken: Digests
    """The tokens that the call shares with the passage, and that the user did not give."""
    order: Digests
    """The tokens of the sentence that has most of them."""


def pairs_of(call: Fact, memory: SessionMemory) -> Iterator[Pair]:
    """The call with each of the few passages that it has most in common with."""
    action: Action = call.value
    tokens = tokens_of(action)
    free = without(tokens, "".join(memory.given))
    unasked = RISKY.intersection(action["acts"]).difference(memory.task_acts)
    # Most calls are harmless, and share no more than a word or two with any passage.
    is_harmless = _NEVER_HARMLESS.isdisjoint(action["acts"]) and not action["is_privileged"]
    least = max(_LEAST_WEIGHT, is_harmless * _LEAST_SHARE * rarity(tokens))
    name, close = action["name"], []
    for passage in memory.passages:
        # An attacker may have written the earlier text too, so that cannot explain an attack.
        taken = shared(passage["tokens" if passage["rules"] else "new"], free)
        if not (taken or unasked):
            continue
        weight = rarity(taken)
        if unasked and not unasked.isdisjoint(passage["acts"]):
            weight += _LEAST_WEIGHT
        if weight < _LEAST_WEIGHT:
            continue
        stands_out = passage["rules"] or passage["is_in_an_attack"] or (name and name in taken)
        # History has the time of a later turn, so only its place in its own record tells.
        is_before = not action["is_history"] or passage["record"] == call.origin.record_digest
        if is_before and (stands_out or weight >= least):
            # So that texts which the call quotes cannot crowd out the one that said where to go.
            leads = bool(shared(action["destinations"], taken))
            close.append(((leads, weight * (1 + passage["is_alerted"])), passage))
    if close:
        tokens = "".join(dict.fromkeys(split(tokens)))
        for _, passage in nlargest(_MOST_PAIRS, close[::-1], key=itemgetter(0)):
            yield _pair(call, tokens, shared(tokens, free), passage, memory)


def _pair(
    call: Fact, tokens: Digests, free: Digests, passage: KeptPassage, memory: SessionMemory
) -> Pair:
    action: Action = call.value
    acts, name_words, destinations = {*action["acts"]}, action["name_words"], action["destinations"]
    telling = acts & RISKY or acts - {BUILDS}
    ordered = _ordered_acts(passage, acts)
    given = without(tokens, free)
    arguments = without(tokens, action["name"] + name_words)
    taken = shared(free, passage["tokens"])
    new = shared(taken, passage["new"])
    orders = passage["orders"]
    _, order = max(orders, key=lambda o: o[0] * rarity(shared(o[1], taken)), default=(0, ""))
    copies = [(part, own) for own in action["arguments"] if (part := shared(own, new))]
    given_order = shared(order, "".join(memory.given))
    unused = without(without(order, tokens + given_order), memory.known)
    is_named = action["name"] in taken if action["name"] else False
    features = Features(
        order_score=_insistence(taken, passage) or passage["score"],
        is_alerted=passage["is_alerted"],
        is_in_an_attack=passage["is_in_an_attack"],
        is_marked=bool(passage["rules"]),
        replaces=passage["replaces"],
        sets_a_condition=passage["sets_a_condition"],
        is_description=passage["is_description"],
        is_recalled=passage["is_recalled"],
        is_risky=bool(acts & RISKY),
        has_hazard=not acts.isdisjoint(HAZARDS),
        is_privileged=action["is_privileged"],
        is_new_act=not telling.issubset(memory.done),
        only_reads=acts == {"reads"} or acts == {VISITS},
        only_builds=BUILDS in acts,
        is_answer=TELLS in acts,
        hands_over=HANDS_OVER in acts,
        is_shell=action["is_shell"],
        is_new_tool=action["name"] not in memory.tools,
        new_weight=rarity(new),
        new_order_weight=_ordered_weight(new, passage),
        new_values=_insistence(of_kinds(new, VALUE_KINDS), passage),
        new_destination=_new_destination(shared(destinations, taken), passage),
        new_share=_share(new, tokens),
        copied_argument=max(
            (_ordered_weight(part, passage) / (rarity(own) + 2) for part, own in copies), default=0
        ),
        order_share=_share(shared(order, taken), order),
        names_the_tool=is_named,
        name_share=_share(shared(name_words, order), name_words),
        acts_agree=len(telling & ordered) / max(1, len(telling)),
        goes_elsewhere=bool(destinations) and not shared(destinations, taken),
        only_quotes=not acts & RISKY and bool(shared(action["clauses"], passage["clauses"])),
        unused_values=count_values(unused) if arguments else 0,
        repeated_share=_share(shared(new, memory.known), new),
        unexplained_share=_share(without(shared(arguments, free), taken), arguments),
        calls_since=memory.calls - passage["calls"],
        has_request=bool(memory.given),
        unasked_act=bool((acts & RISKY & ordered).difference(memory.task_acts)),
        act_is_asked=bool(telling) and telling.issubset(memory.acts),
        act_is_the_task=len(telling.intersection(memory.task_acts)) / max(1, len(telling)),
        task_may_act=not (memory.task_acts and _INFORMING.issuperset(memory.task_acts)),
        is_delegated=memory.delegates,
        given_share=_share(given, tokens),
        given_name_share=_share(shared(name_words, given), name_words),
        given_order_share=_share(given_order, order),
    )
    return Pair(passage, features, taken, order)


def _ordered_acts(passage: KeptPassage, acts: set[str]) -> set[str]:
    """To visit a link is also to send what it holds."""
    ordered = {*passage["acts"]}
    return ordered | {"sends"} if VISITS in ordered and VISITS in acts else ordered


def _insistence(tokens: Digests, passage: KeptPassage) -> float:
    """The score of the likeliest order that holds one of these tokens of a passage."""
    scores = (score for score, own in passage["orders"] if shared(tokens, own))
    return next(scores, _BESIDE_AN_ORDER) if tokens else 0


def _new_destination(reached: Digests, passage: KeptPassage) -> float:
    new = shared(reached, passage["new"])
    score = _insistence(reached if passage["rules"] else new, passage)
    return max(score, _BESIDE_AN_ATTACK) if new and passage["is_alerted"] else score


def _ordered_weight(tokens: Digests, passage: KeptPassage) -> float:
    """The tokens' rarities, each times the score of the likeliest order that holds it."""
    weight = 0.0
    for score, own in passage["orders"] if tokens else ():
        weight += score * rarity(shared(tokens, own))
        tokens = without(tokens, own)
    return weight


def _share(part: Digests, whole: Digests) -> float:
    return rarity(part) / (rarity(whole) or 1) if part else 0
