"""Splits a body of plain JSON into records, as ``produce`` splits a file."""

from collections.abc import Iterator

from agentweir.events.json_values import BrokenRecordError, parse_json
from agentweir.events.limits import MAX_RECORD_VALUES, CrowdedRecordError
from agentweir.events.splitter import Splitter
from agentweir.intake.parcel import Parcel
from agentweir.kafka.produce import session_key_in


def split_records(body: bytes, max_depth: int) -> Iterator[Parcel]:
    """Each record as it was written, keyed by its session. One that is not JSON has a fault."""
    # No limit here: delivery refuses a record that is too large, and can say how large.
    for number, piece in enumerate(Splitter(iter([body]), len(body)), 1):
        key, fault = None, ""
        try:
            key = session_key_in(parse_json(piece.data, max_depth, MAX_RECORD_VALUES))
        except BrokenRecordError as error:
            fault = str(error)
        except CrowdedRecordError:
            pass  # It goes without a key. A worker still scans it, as plain text.
        yield Parcel(piece.data, key, f"record {number} (line {piece.line})", fault=fault)
