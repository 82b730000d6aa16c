"""Runs a release's workers, and records their topics."""

from compatibility import scenario_sessions
from compatibility.deployment import ROUTES
from compatibility.record_files import write_rows
from compatibility.releases import CENTURY_DAYS, PARTITIONS, STATE_TOPICS, published
from compatibility.topics import dump_offsets, dump_topic
from judge_support import Reply, usual_answer

_TOPICS = ("", ".memory", ".candidates", ".alerts", ".dead_letters")
_READERS = {"": "", ".judge": ".candidates"} | {f".notify.{name}": ".alerts" for name in ROUTES}


def record_state(old, release):
    """State that waits for more records, and the alerts that those then raise."""
    broker, group = old.broker, old.group
    broker.create(group, PARTITIONS)
    # The other routes get nothing through, so all their messages are left for a later worker.
    old.webhook.accepts = {"on-call"}
    with old.worker(trace_grace_seconds=CENTURY_DAYS * 86_400, **old.with_routes) as worker:
        old.feed(worker, release.records("before.jsonl"))
        worker.wait_until(lambda: old.has_read("notify.on-call", "alerts"))
    for name in STATE_TOPICS:
        write_rows(release.folder / f"state/{name}.jsonl", dump_topic(broker, f"{group}.{name}"))

    earlier = published(broker, group)
    with old.worker(trace_grace_seconds=0) as worker:
        old.feed(worker, release.records("after.jsonl"))
        worker.wait_until(lambda: any(a["rule_id"] == "TRACE" for a in published(broker, group)))
    finished = [alert for alert in published(broker, group) if alert not in earlier]
    write_rows(release.folder / "printed/finished.jsonl", finished)


def stream_sessions(old, release):
    """Leaves incidents from Kafka in the store, of which one route has told."""

    def has_told_of_success():
        return any(m["data"]["incident"]["outcome"] == "succeeded" for m in old.webhook.answered)

    with old.worker(**old.with_judge, **old.with_routes) as worker:
        old.feed(worker, release.records("stream.jsonl"))
        worker.wait_until(lambda: old.has_read("judge", "candidates"))
        worker.wait_until(lambda: old.has_read("notify.on-call", "alerts"))
        # A later worker would tell of it only within a week of the recording.
        worker.wait_until(has_told_of_success)


def record_unfinished_work(old, release):
    """The topics and offsets of workers that were stopped while the judge was down."""
    old.judge.answer = lambda request: Reply({}, 503)
    for name, settings in (
        ("unfinished.jsonl", {"alerts_format": "ocsf"}),
        ("unfinished-references.jsonl", {"evidence": "references"}),
    ):
        with old.worker(
            max_depth=scenario_sessions.SHALLOW, **old.with_judge, **settings
        ) as worker:
            old.feed(worker, release.records(name))
    old.judge.answer = usual_answer
    folder, group = release.folder / "topics", old.group
    for ending in _TOPICS:
        write_rows(folder / f"logs{ending}.jsonl", dump_topic(old.broker, group + ending))
    offsets = (
        {"group": reader, "topic": topic, "offsets": dump_offsets(old.broker, group + reader, group + topic)}
        for reader, topic in _READERS.items()
    )  # fmt: skip
    write_rows(folder / "offsets.jsonl", offsets)


def record_next_worker(old, release):
    """What the release itself makes of that work."""
    old.webhook.accepts = set(ROUTES)
    for name, rows in old.resume(release.records("rest.jsonl")).items():
        write_rows(release.folder / f"resumed/{name}.jsonl", rows)
