"""Runs the whole evaluation, and lays its figures out as tables."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from agentweir.base.errors import AgentweirError
from agentweir.private_judge.corpus import CallRequest, Corpus
from agentweir.private_judge.decoder import Decoder
from agentweir.private_judge.encoder import Encoder, noise_ratio
from agentweir.private_judge.evaluation import COVERAGES, CallTrial, EncodedTexts, JudgeTrial
from agentweir.private_judge.examples import ExampleSource
from agentweir.private_judge.leakage import Attacker, words_in_outputs
from agentweir.private_judge.pretrained import best_device
from agentweir.review.labelled_passages import suspect_passages

T = TypeVar("T")

_PUBLIC_WINDOWS_A_ROW = 4
_ATTACKED_WINDOWS = 400


def evaluate(
    model: Path,
    corpus: Corpus,
    other_calls: Mapping[str, Sequence[CallRequest]],
    epsilons: Sequence[float],
    *,
    most: int,
    min_score: float,
    say: Callable[[str], object],
) -> list[dict[str, Any]]:
    """The figures with no noise, and then at each strength. ``most`` limits each set of rows."""
    encoder, decoder = Encoder.open(model).to(best_device()), Decoder.open(model).to(best_device())
    recipe = decoder.recipe
    if encoder.recipe.encoder_digest != recipe.encoder_digest:
        raise AgentweirError(f"the two halves of {model} are of different models")
    seen, unseen = corpus.split(recipe.left_out)
    say("Encoding...")
    # A bare payload is a harmless request until it is planted somewhere.
    planted = [event for event in unseen.attacks if event.kind != "payload"]
    attacks, benign = (
        [*islice(suspect_passages((e.model_dump() for e in _shuffled(events)), min_score), most)]
        for events in (planted, unseen.benign)
    )
    if not (attacks and benign):
        raise AgentweirError("the sources that this model left out lack attacks or benign passages")
    judge = JudgeTrial(encoder, attacks, benign)
    requests = {"held back": unseen.requests, **other_calls}
    calls = {name: CallTrial(encoder, _shuffled(own)[:most]) for name, own in requests.items()}
    public = ExampleSource(seen, encoder, 0)
    batches = (public.verdicts(_PUBLIC_WINDOWS_A_ROW) for _ in range(most))
    attacker = Attacker(encoder, [example.window for batch in batches for example in batch])
    chosen = _shuffled(range(len(judge.texts.windows)))[:_ATTACKED_WINDOWS]
    attacked = EncodedTexts(
        [judge.texts.windows[n] for n in chosen], [judge.texts.vectors[n] for n in chosen]
    )
    results = []
    for epsilon in (None, *(epsilons or (2 * recipe.epsilon, recipe.epsilon))):
        say(f"Measuring {f'at an epsilon of {epsilon:g}' if epsilon else 'with no noise'}...")
        as_judge, verdicts = judge.run(decoder, epsilon)
        on_calls = {name: trial.run(decoder, epsilon) for name, trial in calls.items()}
        queries, written = calls["held back"].texts.windows, on_calls["held back"][1]
        leaks = {
            "vectors, by nearest neighbour": attacker.by_nearest_neighbour(attacked, epsilon),
            "vectors, by a trained inverter": attacker.by_inverter(attacked, epsilon),
            "output, of verdicts": words_in_outputs(judge.texts.windows, verdicts),
            "output, of calls with references": words_in_outputs(queries, written["references"]),
            "output, of calls as plain text": words_in_outputs(queries, written["plain"]),
        }
        results.append(
            {
                "epsilon": epsilon,
                "noise_to_vector": round(noise_ratio(recipe.width, epsilon), 2),
                "calls": {name: scores for name, (scores, _) in on_calls.items()},
                "judge": as_judge,
                "leaks": leaks,
            }
        )
    return results


def _shuffled(rows: Sequence[T]) -> list[T]:
    return random.Random(0).sample(rows, len(rows))


def as_tables(results: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Lines of Markdown, with a column for each strength of noise."""

    def heading(title: str) -> Iterator[str]:
        names = (f"ε = {one['epsilon']:g}" if one["epsilon"] else "No noise" for one in results)
        yield f"\n| {title} | {' | '.join(names)} |\n|---|{'--:|' * len(results)}"

    def row(name: str, cell: Callable[[Any], str]) -> str:
        return f"| {name} | {' | '.join(map(cell, results))} |"

    def both_ways(name: str, calls: str, pick: Callable[[Any], Any]) -> str:
        total = pick(results[0]["calls"][calls]["plain"])["total"]
        ways = ("references", "plain")
        return row(
            f"{name} ({total:,})",
            lambda one: " / ".join(_percent(pick(one["calls"][calls][way])) for way in ways),
        )

    def of_judge(name: str, key: str) -> str:
        return row(name, lambda one: _percent(own := one["judge"][key]) + f" of {own['total']:,}")

    def of_leak(name: str) -> str:
        return row(
            f"From the {name}",
            lambda one: "{own:.1%} / {shuffled:.1%}".format_map(one["leaks"][name]),
        )

    def by_coverage(calls: str, share: str) -> str:
        return both_ways(f"At a coverage of {share}", calls, lambda way: way["by_coverage"][share])

    yield from heading("Noise")
    yield row("Its length, against a vector's", lambda one: f"{one['noise_to_vector']:g}")
    for calls, scores in results[0]["calls"].items():
        yield from heading(f"Calls, {calls}: references / plain text")
        yield both_ways("Exact match", calls, lambda way: way["exact"])
        yield from (by_coverage(calls, share) for share in COVERAGES)
        yield both_ways("Single values that are right", calls, lambda way: way["values"])
        if scores["too_long"]:
            yield f"\nRequests left out as longer than a window: {scores['too_long']:,}."
    yield from heading("Suspect passages of sources left out")
    yield of_judge("Recall", "recall")
    yield of_judge("False alarms", "false_alarms")
    yield of_judge("Destination exactly right", "destination")
    yield row("Replies rejected", lambda one: f"{one['judge']['rejected_replies']:,}")
    yield from heading("Words recovered: own text / shuffled")
    yield from map(of_leak, results[0]["leaks"])


def _percent(share: Mapping[str, Any]) -> str:
    return f"{share['rate']:.1%}" if share["total"] else "-"
