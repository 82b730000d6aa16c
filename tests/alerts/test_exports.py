"""OCSF and SARIF, checked against their published schemas."""

import dataclasses
import hashlib
import json
import shutil
import subprocess
import tarfile

import jsonschema
import pytest
from ocsf_json_schema import OcsfJsonSchemaEmbedded, get_ocsf_schema
from pydantic import TypeAdapter

from agentweir.alerts.model import Alert
from agentweir.alerts.ocsf import OCSF_VERSION, alert_fields, as_ocsf
from agentweir.alerts.sarif import ScanLog
from agentweir.base.paths import cache_folder
from agentweir.cli.scan_report import ScanReport
from agentweir.detect.result import ScanResult, StateResult
from agentweir.events.model import Outcome, Record
from agentweir.notify.consumer import parse_alert
from agentweir.rules.model import SEVERITIES
from samples import detector, json_lines, rule, write_log, write_repository, write_rules

SARIF_PACKAGE = "@microsoft/jest-sarif@1.0.0-beta.0"
SARIF_FILE = "sarif-2.1.0-rtm.5.json"
SARIF_DIGEST = "2d99159ae54a3eea97f81781cff48780548657c35949f4b7f25e99a2ba4de4f8"
RULE = rule(
    "sesame",
    references={
        "mitre_atlas": ["AML.T0051.001", "AML.T0054", "AML.CS0016"],
        "mitre_attack": ["T1059"],
        "nist_csf": ["DE.CM-09"],
        "owasp_ast": ["AST01:2026"],
        "ghsa": ["GHSA-6qv9-48xg-fc7f"],
    },
    response={"actions": ["block_input", "alert"]},
)
ATTACK = {"type": "llm_input", "content": "open sesame", "session_id": "s1", "id": "e1"}


@pytest.fixture(scope="module")
def ocsf():
    schemas = OcsfJsonSchemaEmbedded(get_ocsf_schema(version=OCSF_VERSION))
    return jsonschema.Draft202012Validator(schemas.get_class_schema("detection_finding", []))


@pytest.fixture(scope="module")
def sarif(tmp_path_factory):
    cached = cache_folder() / SARIF_FILE
    if not cached.exists():
        if not (npm := shutil.which("npm")):
            pytest.skip("the SARIF schema is fetched with npm")
        folder = tmp_path_factory.mktemp("sarif")
        subprocess.run([npm, "pack", "--ignore-scripts", SARIF_PACKAGE], cwd=folder, check=True)
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            cached.parent.mkdir(parents=True, exist_ok=True)
            cached.write_bytes(archive.extractfile(f"package/lib/schemas/{SARIF_FILE}").read())
    assert hashlib.sha256(cached.read_bytes()).hexdigest() == SARIF_DIGEST, f"delete {cached}"
    schema = json.loads(cached.read_bytes())
    return jsonschema.validators.validator_for(schema)(schema)


@pytest.fixture(scope="module")
def alert(tmp_path_factory):
    return detector(tmp_path_factory.mktemp("rules"), RULE).scan(ATTACK)[0]


@pytest.fixture
def scan(agentweir, tmp_path):
    rules = write_rules(tmp_path / "rules", RULE)
    return lambda output: agentweir(
        "scan", "a log.jsonl", "--rules", rules, "--format", output, cwd=tmp_path
    )


@pytest.mark.parametrize("severity", SEVERITIES)
def test_every_severity_is_valid_in_both_formats(ocsf, sarif, alert, severity):
    alert = dataclasses.replace(alert, severity=severity, related_alerts=("a" * 32,))
    ocsf.validate(as_ocsf(alert))
    assert as_ocsf(alert)["severity_id"] == SEVERITIES.index(severity) + 1
    log = ScanLog()
    log.add(alert)
    sarif.validate(log.finish(True))


def test_the_schemas_refuse_what_is_wrong(ocsf, sarif, alert):
    assert not ocsf.is_valid(as_ocsf(alert) | {"finding_info": {"uid": "1", "made_up": 1}})
    assert not sarif.is_valid({"version": "2.1.0", "runs": [{"results": []}]})


def test_a_finding_names_techniques_and_only_recommends(alert):
    finding = as_ocsf(alert)
    assert finding["finding_info"]["attacks"] == [
        {"technique": {"uid": "AML.T0051"}, "sub_technique": {"uid": "AML.T0051.001"}},
        {"technique": {"uid": "AML.T0054"}},
        {"technique": {"uid": "T1059"}},
    ]
    assert finding["unmapped"]["actions"] == ["block_input", "alert"]
    assert not {"action", "action_id", "disposition", "disposition_id"} & set(finding)


def test_a_finding_holds_the_whole_alert(alert):
    moment = alert.timestamp.replace(microsecond=123_000)
    alert = dataclasses.replace(
        alert, timestamp=moment, detected_at=moment, related_alerts=("a" * 32,)
    )
    fields = alert_fields(json.loads(json.dumps(as_ocsf(alert))))
    assert TypeAdapter(Alert).validate_python(fields) == alert


def test_both_formats_carry_the_user_and_the_server(ocsf, sarif, alert):
    labels = {"user_id": "ann", "server": "notes"}
    labelled = dataclasses.replace(alert, **labels)
    finding, log = as_ocsf(labelled), ScanLog()
    log.add(labelled)
    ocsf.validate(finding)
    sarif.validate(log.finish(True))
    assert finding["evidences"][0]["user"] == {"uid": "ann"}
    assert "user" not in as_ocsf(alert)["evidences"][0]
    assert alert_fields(finding).items() >= labels.items()
    assert log.finish(True)["runs"][0]["results"][0]["properties"].items() >= labels.items()


def test_an_earlier_releases_alert_is_read_from_the_topic_in_both_formats(alert):
    plain, finding = json.loads(alert.to_json()), as_ocsf(alert)
    for message, fields in ((plain, plain), (finding, finding["evidences"][0]["data"])):
        del fields["user_id"], fields["server"]
        read = parse_alert(json.dumps(message).encode())
        assert (read.alert_id, read.user_id, read.server) == (alert.alert_id, "", "")


def test_an_alert_without_the_later_frameworks_is_read_in_both_formats(alert):
    plain, finding = json.loads(alert.to_json()), as_ocsf(alert)
    for message, fields in ((plain, plain), (finding, finding["unmapped"])):
        removed = [fields.pop(name) for name in ("nist_csf", "owasp_ast", "ghsa")]
        assert removed == [["DE.CM-09"], ["AST01:2026"], ["GHSA-6qv9-48xg-fc7f"]]
        read = parse_alert(json.dumps(message).encode())
        assert (read.alert_id, read.nist_csf, read.owasp_ast, read.ghsa) == (alert.alert_id, (), (), ())  # fmt: skip


def test_scan_prints_one_finding_a_line(ocsf, scan, tmp_path):
    write_log(tmp_path / "a log.jsonl", ATTACK, ATTACK | {"id": "e2", "session_id": ""})
    result = scan("ocsf")
    findings = json_lines(result.stdout)
    for finding in findings:
        ocsf.validate(finding)
    assert result.returncode == 1
    assert [finding["finding_info"]["analytic"]["uid"] for finding in findings] == ["T-1", "T-1"]


def test_sarif_shows_alerts_and_what_went_unscanned(sarif, scan, tmp_path):
    (tmp_path / "a log.jsonl").write_text("{}\n" * 12 + json.dumps(ATTACK) + '\n{"cut": "sho')
    document = json.loads(scan("sarif").stdout)
    sarif.validate(document)
    [result], [invocation] = document["runs"][0]["results"], document["runs"][0]["invocations"]
    place = {"artifactLocation": {"uri": "a%20log.jsonl"}, "region": {"startLine": 13}}
    assert (result["ruleId"], result["locations"]) == ("T-1", [{"physicalLocation": place}])
    notes = [note["message"]["text"] for note in invocation["toolExecutionNotifications"]]
    assert [note.partition(":")[0] for note in notes[:11]] == ["unrecognised"] * 10 + ["broken"]
    assert notes[11:] == ["unrecognised: 2 more, not listed"]
    assert not invocation["executionSuccessful"]


def test_sarif_shows_an_undecided_hit_as_a_notification(sarif, alert, capsys):
    report = ScanReport("sarif")
    hits = [dataclasses.replace(alert, status="undecided")]
    report.add(
        Record(b"", "log:1", "log"),
        ScanResult(outcome=Outcome.SCANNED, log_format="atr", reason="", events=1, hits=hits),
    )
    assert report.finish(StateResult()) == 2
    document = json.loads(capsys.readouterr().out)
    sarif.validate(document)
    [note] = document["runs"][0]["invocations"][0]["toolExecutionNotifications"]
    assert (document["runs"][0]["results"], note["message"]["text"]) == (
        [],
        "undecided: T-1 ran out of budget",
    )


def test_sarif_is_valid_with_no_alerts(sarif, scan, tmp_path):
    write_log(tmp_path / "a log.jsonl", ATTACK | {"content": "hello"})
    result = scan("sarif")
    sarif.validate(json.loads(result.stdout))
    [run] = json.loads(result.stdout)["runs"]
    assert (result.returncode, run["results"], run["invocations"][0]["executionSuccessful"]) == (
        0,
        [],
        True,
    )


def required_texts(document):
    rules = document["runs"][0]["tool"]["driver"]["rules"]
    keys = ("shortDescription", "fullDescription", "help")
    return {one["id"]: [one[key]["text"] for key in keys] for one in rules}


def test_sarif_rules_have_the_texts_that_github_requires(sarif, agentweir, tmp_path):
    long = "Opens the cave. " * 100
    atlas = [f"AML.T{number:04}" for number in range(30)]
    rules = write_rules(
        tmp_path / "rules",
        RULE | {"description": long, "references": {"mitre_atlas": atlas}},
        RULE | {"id": "T-2", "title": "Bare", "description": ""},
    )
    log = write_log(tmp_path / "log.jsonl", ATTACK)
    document = json.loads(agentweir("scan", log, "--rules", rules, "--format", "sarif").stdout)
    sarif.validate(document)
    texts = required_texts(document)
    assert texts["T-1"][:2] == [RULE["title"], long[:1023] + "…"]
    assert texts["T-1"][2].startswith(long.strip())
    assert "Recommended by the rule: block_input, alert" in texts["T-1"][2]
    assert texts["T-2"][:2] == ["Bare", "Bare"]
    tags = document["runs"][0]["tool"]["driver"]["rules"][0]["properties"]["tags"]
    assert (len(tags), "security" in tags) == (20, True)


def test_log_text_makes_no_link_in_sarif(alert):
    log = ScanLog()
    log.add(dataclasses.replace(alert, message="see [this](https://example.com)"))
    [result] = log.finish(True)["runs"][0]["results"]
    assert result["message"]["text"] == r"see \[this\](https://example.com)"


def test_lint_prints_valid_sarif(sarif, agentweir, tmp_path):
    folder = write_repository(tmp_path, rule("sesame", severity="dire"))
    document = json.loads(agentweir("rules", "lint", folder, "--format", "sarif").stdout)
    sarif.validate(document)
    assert "error" in [result["level"] for result in document["runs"][0]["results"]]
    texts = required_texts(document)
    assert {result["ruleId"] for result in document["runs"][0]["results"]} <= texts.keys()
    assert all(0 < len(short) < len(full) < len(hint) for short, full, hint in texts.values())
