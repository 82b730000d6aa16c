import dataclasses
import json
import re
from pathlib import Path

import pytest
from dialect_records import ALL_RECORDS
from jsonschema import Draft202012Validator
from log_records import NEEDLE

from agentweir.alerts.model import Alert
from agentweir.events.formats import FORMATS
from agentweir.events.model import MAIN_FIELD
from samples import json_lines

CHECKOUT = Path(__file__).resolve().parents[2]
MANUAL = (CHECKOUT / "docs/reference/logs.md").read_text()


def validator(name):
    schema = json.loads((CHECKOUT / f"schemas/{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.S)[1]


def test_real_events_are_valid():
    events = [json.loads(example("json"))]
    for path in CHECKOUT.glob("examples/*.jsonl"):
        events += [
            record for record in json_lines(path.read_text()) if record.get("type") in MAIN_FIELD
        ]
    schema = validator("event")
    assert len(events) > 1
    assert [error.message for event in events for error in schema.iter_errors(event)] == []
    assert schema.schema["properties"]["type"]["enum"] == list(MAIN_FIELD)


@pytest.mark.parametrize(
    "event", [{"content": "x"}, {"type": "llm_input"}, {"type": "novel", "content": "x"}]
)
def test_an_event_needs_a_known_type_and_text(event):
    assert not validator("event").is_valid(event)


def test_real_alerts_are_valid(new_scan):
    schema = validator("alert")
    for _, _, record in ALL_RECORDS:
        [alert] = new_scan()(record).hits
        assert list(schema.iter_errors(json.loads(alert.to_json()))) == []


def test_the_alert_schema_lists_exactly_the_fields():
    schema, names = validator("alert").schema, [field.name for field in dataclasses.fields(Alert)]
    assert list(schema["properties"]) == names
    # Alerts that were saved before these fields came must stay valid.
    assert schema["required"] == names[: names.index("user_id")]


def test_the_manual_names_every_format():
    assert [known.name for known in FORMATS if f"| `{known.name}` |" not in MANUAL] == []


def test_the_manuals_mapping_works(new_scan, tmp_path):
    (tmp_path / "mapping.yaml").write_text(example("yaml"))
    record = {"kind": "step", "run": {"id": 5}, "tool": "web", "results": [{"body": NEEDLE}]}
    [hit] = new_scan(mapping=tmp_path / "mapping.yaml")(record).hits
    assert (hit.log_format, hit.session_id, hit.tool_name) == ("gateway", "5", "web")
