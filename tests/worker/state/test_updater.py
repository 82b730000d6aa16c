"""What facts, time and the bounds do to the table. No broker."""

import json
from collections import Counter, namedtuple
from itertools import permutations

import pytest
from state_support import call, calls, span, write_rules

from agentweir.base.digest_key import DigestKey
from agentweir.detect.across_events.model import FORMAT
from agentweir.detect.across_events.open_states import OpenStates
from agentweir.detect.across_events.shard import HEADER, Entry, unpack
from agentweir.detect.across_events.updater import TableUpdater
from agentweir.detect.result import StateResult
from agentweir.detect.scanner import Scanner
from agentweir.events.model import Record
from agentweir.kafka.clients import StreamError
from agentweir.repository.loader import load_rules
from agentweir.worker.state.encryption import Cipher
from agentweir.worker.state.facts import as_messages, read_facts
from agentweir.worker.state.shard import LoggedShard
from agentweir.worker.state.topics import LARGEST_MESSAGE_BYTES
from key_support import CIPHER


@pytest.fixture(scope="module")
def scanner(tmp_path_factory):
    return Scanner(load_rules(write_rules(tmp_path_factory.mktemp("rules"))))


Update = namedtuple("Update", "entries found")


class Table:
    def __init__(self, scanner, most_groups=100, room=1 << 20, **bounds):
        self.scanner, self.room = scanner, room
        self.updater = TableUpdater(
            scanner.engine, 60, most_groups, largest_state_bytes=LARGEST_MESSAGE_BYTES, **bounds
        )
        self.shards = {0: LoggedShard(), 1: LoggedShard()}
        self.states = {number: OpenStates(shard) for number, shard in self.shards.items()}
        self.offset = 0

    def absorb(self, records, now, partition=0, facts=None):
        states, found = self.states[partition], StateResult()
        self.offset += 1
        self.updater.absorb(states, facts or facts_of(self.scanner, records), now, found)
        return self.apply({partition: self.updater.changes(states, found, self.offset)}, found)

    def tick(self, now):
        states, found = self.states[0], StateResult()
        for group in states.due_by(now):
            self.updater.settle(states, group, now, found)
        settled = self.apply({0: self.updater.changes(states, found)}, found)
        expired = self.apply({0: self.updater.expired(self.shards[0], now)}, found)
        return Update(settled.entries | expired.entries, found)

    def evict(self):
        found = StateResult()
        return self.apply(self.updater.evicted(self.shards, found), found)

    def apply(self, entries, found):
        for partition, own in entries.items():
            self.shards[partition].update(own)
            self.states[partition].note_saved(self.room)
        return Update({partition: own for partition, own in entries.items() if own}, found)


def facts_of(scanner, records):
    return [fact for data in records for fact in scanner.scan(Record(data, "test")).facts]


def test_an_unchanged_state_is_written_only_to_renew_it(scanner):
    table = Table(scanner)
    assert len(table.absorb(calls("a", 5), now=1000).entries[0]) == 1
    assert not table.absorb(calls("a", 5), now=1010).entries
    assert len(table.absorb(calls("a", 5), now=1500).entries[0]) == 1


def test_a_state_expires(scanner):
    table = Table(scanner)
    table.absorb(calls("a", 5), now=1000)
    assert not table.tick(1500).entries
    table.tick(2000)
    assert (table.shards[0].groups, table.shards[0].bytes) == ({}, 0)


def test_absence_is_judged_once_and_only_when_due(scanner):
    table = Table(scanner)
    table.absorb([span("t", 2, "TOOL", risk="high")], now=1000)
    assert [len(table.tick(now).found.hits) for now in (1059, 1061, 1062)] == [0, 1, 0]


def test_the_longest_idle_group_of_any_partition_is_evicted(scanner):
    table = Table(scanner, most_groups=2)
    table.absorb([call("a", 0)], now=1000)
    idle = table.absorb([call("b", 0)], now=1001, partition=1)
    table.absorb([call("a", 0), call("c", 0)], now=1002)
    evicted = table.evict()
    assert evicted.entries == {1: {g: entry.deleted() for g, entry in idle.entries[1].items()}}
    assert evicted.found.losses == {"evicted_group": 1}


def test_bytes_are_bounded_and_a_waiting_trace_is_judged_as_it_goes(scanner):
    table = Table(scanner, most_bytes=3000)
    table.absorb([span("t", 2, "TOOL", risk="high")], now=1000)
    table.absorb([span(f"t{number}", 2, "HUMAN") for number in range(20)], now=1001)
    assert [hit.rule_id for hit in table.evict().found.hits] == ["APPROVAL"]
    assert 2000 < table.shards[0].bytes <= 3000


def test_a_frozen_workers_entries_change_nothing_wherever_they_land(scanner):
    frozen, successor = Table(scanner), Table(scanner)
    [stale] = frozen.absorb(calls("a", 1), now=1000).entries[0].items()
    [stale_deletion] = frozen.tick(9000).entries[0].items()
    successor.absorb(calls("a", 1), now=1030)
    [(group, newest)] = successor.absorb(calls("a", 2), now=1031).entries[0].items()
    for changelog in permutations([stale, stale_deletion, (group, newest)]):
        recovered = LoggedShard()
        for offset, entry in enumerate(changelog):
            recovered.restore(offset, *entry)
        assert recovered.groups == {group: newest}
        rewritten = recovered.repairs()
        assert rewritten == ({} if changelog[-1][1] == newest else {group: newest})


def test_groups_are_evicted_in_the_same_order_in_every_run(scanner):
    table = Table(scanner, most_groups=2)
    table.absorb([span(f"t{number}", 2, "TOOL", risk="high") for number in range(20)], now=1000)
    evicted = list(table.evict().entries[0])
    assert len(evicted) >= 18
    assert evicted == sorted(evicted)


def test_a_write_does_not_pass_over_the_entries_of_another_writer(scanner):
    [(group, entry)] = Table(scanner).absorb(calls("a", 1), now=1000).entries[0].items()
    shard = LoggedShard()
    shard.note_written({"first": entry}, last_offset=0)
    shard.note_written({"third": entry}, last_offset=2)
    shard.restore(1, group, entry)
    assert set(shard.groups) == {"first", group, "third"}


def test_a_state_goes_on_when_the_facts_topic_starts_afresh(scanner):
    table = Table(scanner)
    table.offset = 500
    [before] = table.absorb(calls("a", 1), now=1000).entries[0].values()
    table.offset = 0
    [after] = table.absorb(calls("a", 2), now=1001).entries[0].values()
    assert after.version > before.version


def test_facts_are_split_by_group_and_below_the_size_limit(scanner):
    facts = facts_of(scanner, [call(f"s{number % 2}", number) for number in range(12_000)])
    messages = as_messages(facts, 4, CIPHER)
    assert len(messages) > 2
    assert max(len(message.value) for message in messages) <= LARGEST_MESSAGE_BYTES
    arrived = [
        (m.partition, fact) for m in messages for fact in read_facts(m.value, CIPHER, StateResult())
    ]
    assert Counter(fact for _, fact in arrived) == Counter(facts)
    assert len({(partition, fact.group) for partition, fact in arrived}) == 2


def test_a_stray_message_is_counted_and_a_newer_format_stops_the_worker(scanner):
    found = StateResult()
    [message] = as_messages(facts_of(scanner, calls("a", 3)), 1, CIPHER)
    assert len(read_facts(b"hello\n[]\n" + message.value, CIPHER, found)) == 3
    assert found.losses == {"unreadable": 2}
    with pytest.raises(StreamError, match="newer"):
        read_facts(b'{"format": %d, "encrypted": [1]}' % (FORMAT + 1), CIPHER, found)


def test_altered_facts_are_counted_and_those_of_another_key_stop_the_worker(scanner):
    found = StateResult()
    [message] = as_messages(facts_of(scanner, calls("a", 3)), 1, CIPHER)
    altered = message.value.replace(b'"encrypted":"', b'"encrypted":"AAAA')
    assert (read_facts(altered, CIPHER, found), found.losses) == ([], {"unreadable": 1})
    with pytest.raises(StreamError, match="another digest key"):
        read_facts(message.value, Cipher(DigestKey("another")), found)


def test_the_user_and_the_server_survive_the_topic_and_the_table(scanner):
    waiting = json.loads(span("t", 2, "TOOL", risk="high"))
    wrapped = json.dumps({"user_id": "ann", "server": "notes", "message": waiting}).encode()
    [message] = as_messages(facts_of(scanner, [wrapped]), 1, CIPHER)
    table = Table(scanner)
    table.absorb([], 1000, facts=read_facts(message.value, CIPHER, StateResult()))
    table.states[0].note_saved()
    [hit] = table.tick(1061).found.hits
    assert (hit.user_id, hit.server) == ("ann", "notes")


@pytest.mark.parametrize("version", [0, FORMAT + 1])
def test_state_of_an_unknown_format_stops_the_worker(version):
    with pytest.raises(StreamError, match="cannot read"):
        LoggedShard().restore(0, "group", Entry(HEADER.pack(version, 0, 0, 0) + b"{}"))


def test_many_facts_of_one_group_make_one_entry(scanner):
    table, found = Table(scanner), StateResult()
    for now, data in enumerate(calls("a", 101)):
        table.updater.absorb(table.states[0], facts_of(scanner, [data]), now, found)
    assert ([hit.rule_id for hit in found.hits], table.shards[0].groups) == (["BURST"], {})
    [entry] = table.updater.changes(table.states[0], found).values()
    assert len(unpack(entry.value)["ids"]) == 101


def test_a_change_is_offered_again_until_it_is_saved(scanner):
    table, found = Table(scanner), StateResult()
    states = table.states[0]
    table.updater.absorb(states, facts_of(scanner, calls("a", 3)), 1000, found)
    first, second = (table.updater.changes(states, found) for _ in range(2))
    assert first == second != {}
    assert states.changed == 1
    table.apply({0: second}, found)
    assert (table.updater.changes(states, found), states.changed) == ({}, 0)


def test_an_evicted_group_does_not_live_on_in_its_open_state(scanner):
    table = Table(scanner, most_groups=1)
    table.absorb(calls("a", 100), now=1000)
    table.absorb(calls("b", 1), now=1001)
    table.evict()
    assert not table.absorb(calls("a", 101)[100:], now=1002).found.hits


def test_open_states_are_bounded_and_the_latest_stay_open(scanner):
    table = Table(scanner, room=1000)
    for now, session in enumerate("abcdefgh", 1000):
        [latest] = table.absorb(calls(session, 1), now).entries[0]
    assert len(table.shards[0].groups) == 8
    assert len(table.states[0].groups) == 2
    assert latest in table.states[0].groups
