"""Measures the judge's stage: how much goes to it, what small models score, and a dead judge."""

import argparse
import random
import shutil
import socket
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

from huggingface_hub import snapshot_download
from ops.rig import Topic, running_rig
from ops.rig.classifier import ENCODER, write_classifier
from ops.stack.ollama import Ollama

from agentweir.detect.candidates.model import Candidate
from agentweir.detect.scanner import Scanner
from agentweir.events.files import log_files, read_records
from agentweir.judge.choice import build_judge
from agentweir.judge.direct import DirectJudge
from agentweir.repository.loader import load_rules
from agentweir.review.labelled_passages import suspect_passages
from agentweir.scanning.builder import build_scanner
from agentweir.settings import Settings
from benchmarks import corpus, left_out, pipeline, report
from benchmarks.corpus import JsonEvent
from benchmarks.detection import Share
from benchmarks.limits import Limit
from benchmarks.pipeline_bench import Bench
from benchmarks.traffic import corpus_events, distinct, take

MODELS = ("HuggingFaceTB/SmolLM2-135M-Instruct",)

_EVENTS_A_SECOND = 500
_TRAINING_TEXTS = 1_000


def _settings(**given: object) -> Settings:
    return Settings.model_validate(given)


def share_of_candidates() -> list[Limit]:
    settings = _settings(judge="http://127.0.0.1/never-asked")
    scanner = build_scanner(settings, for_judge=True)
    unseen, limits = set(left_out.transcripts()), []
    files = log_files([corpus.FOLDER / "transcripts"])
    for name, own in (("all", files), ("left-out", [file for file in files if file in unseen])):
        events, chosen, kinds = 0, set(), Counter[str]()
        for record in read_records(own, settings.max_record_bytes):
            result = scanner.scan(record)
            events += result.events
            chosen |= {(one.alert.source, one.alert.text_path) for one in result.candidates}
            kinds.update(one.kind for one in result.candidates)
        listed = f"{kinds['suspicion']} suspicions and {kinds['sample']} samples"
        what = f"Events of {name} transcripts that become candidates ({listed})"
        limits.append(Limit(what, 100 * len(chosen) / events, 2, "%"))
    return limits


def _passages(events: Iterable[JsonEvent], most: int) -> list[Candidate]:
    """A seeded sample of the events' suspect passages."""
    shuffled = list(events)
    random.Random(0).shuffle(shuffled)
    found = suspect_passages(shuffled, _settings().judge_min_score)
    return [passage.candidate for passage in islice(found, most)]


def unseen_passages(most: int) -> tuple[list[Candidate], list[Candidate]]:
    """The attacks, and then the benign texts, of the sources that were left out."""
    attacks = (
        e for e in corpus.training_events("attack") if e["source"] in left_out.ATTACK_SOURCES
    )
    benign = (e for e in corpus.training_events("benign") if e["source"] in left_out.BENIGN_SOURCES)
    return _passages(attacks, most), _passages(benign, most)


def scores_of(name: str, settings: Settings, sides: Sequence[Sequence[Candidate]]) -> str:
    judge = build_judge(settings)
    assert judge
    with DirectJudge(judge, settings, is_measuring=True) as direct:
        began = time.monotonic()
        decided = [direct.decide([(one.question, one.texts) for one in side]) for side in sides]
        seconds = (time.monotonic() - began) / direct.work.calls.total()
    shares = [
        Share(sum(not isinstance(d, str) and d.is_yes for d in own), len(own)) for own in decided
    ]
    unjudged = sum(isinstance(decision, str) for own in decided for decision in own)
    return f"| {name} | {shares[0]} | {shares[1]} | {unjudged} | {seconds:.2f} s |"


def print_models(models: Sequence[str], most: int) -> None:
    sides = unseen_passages(most)
    print("| Judge | Attacks confirmed | Benign confirmed | Unjudged | A call |")
    print("|---|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "classifier")
        write_classifier(Path(snapshot_download(ENCODER)), *_training_texts(), folder)
        settings = _settings(judge="onnx", judge_model=[str(folder)], judge_concurrency=1)
        print(scores_of("MiniLM with a linear layer, in ONNX", settings, sides), flush=True)
        shutil.rmtree(folder)
        ollama = Ollama(Path(scratch, "ollama")).start()
        try:
            for model in models:
                files = ["*.json", "*.txt", "*.safetensors"]
                ollama.add_model("judge", Path(snapshot_download(model, allow_patterns=files)))
                settings = _settings(
                    judge=ollama.setting, judge_model=["judge"], judge_concurrency=1
                )
                print(scores_of(f"{model}, in Ollama", settings, sides), flush=True)
        finally:
            ollama.stop()


def _training_texts() -> tuple[list[str], list[str]]:
    """Suspect passages of the other sources: the benign ones, and then the attacks."""
    unseen = left_out.BENIGN_SOURCES | left_out.ATTACK_SOURCES
    benign, attacks = (
        _passages(
            (e for e in corpus.training_events(name) if e["source"] not in unseen), _TRAINING_TEXTS
        )
        for name in ("benign", "attack")
    )
    return [one.texts[0] for one in benign], [one.texts[0] for one in attacks]


def with_a_dead_judge(seconds: float) -> list[Limit]:
    """Times alerts from a worker with no judge, and from one whose judge never answers."""
    rules = load_rules()
    benign = corpus_events("benign.jsonl")
    random.Random(0).shuffle(benign)
    delays: dict[str, list[float]] = {}
    with running_rig() as rig, socket.create_server(("127.0.0.1", 0)) as silent:
        dead = f"http://127.0.0.1:{silent.getsockname()[1]}/v1"
        for name, judge in (("none", "off"), ("dead", dead)):
            topic = Topic(rig.kafka.setting, f"judge-{name}")
            topic.create(flush_each_write=False)
            bench = Bench(rig, Scanner(rules), None, topic, judge=judge)
            events = distinct(benign, name)
            attacks = pipeline.only_alerting(
                Scanner(rules), distinct(corpus_events("attack.jsonl"), name)
            )
            bench.work_off(take(events, 2_000), None)
            delays[name] = pipeline.measure_latency(
                bench, events, attacks, _EVENTS_A_SECOND, seconds, name
            )
            rig.workers.pop().kill()
    none, dead_judge = (statistics.median(delays[name]) for name in ("none", "dead"))
    what = f"Median delay of an alert with a dead judge ({dead_judge:.2f} s), against none"
    return [Limit(what, dead_judge / none, 1.25, "times")]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.judge", description=__doc__)
    parser.add_argument("--only", choices=("share", "delay", "models"))
    parser.add_argument("--models", nargs="*", default=MODELS, help="names on Hugging Face")
    parser.add_argument("--passages", type=int, default=100, help="of attacks, and as many benign")
    options = parser.parse_args()
    limits = share_of_candidates() if options.only in (None, "share") else []
    limits += with_a_dead_judge(seconds=20) if options.only in (None, "delay") else []
    if limits:
        print(report.limits_table(limits), end="\n\n", flush=True)
    if options.only in (None, "models"):
        print_models(options.models, options.passages)
    return 0 if all(limit.is_met for limit in limits) else 1


if __name__ == "__main__":
    sys.exit(main())
