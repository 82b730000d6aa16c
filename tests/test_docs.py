import re
import shutil
from pathlib import Path

import pytest
from benchmarks import detection, report

from agentweir.repository.loader import load_rules
from agentweir.review.gate import run_response_cases
from agentweir.settings import Settings

CHECKOUT = Path(__file__).parent.parent
README = CHECKOUT / "README.md"
DOCS = sorted((CHECKOUT / "docs").rglob("*.md"))
PAGES = [README, CHECKOUT / "CHANGELOG.md", *DOCS]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    text = README.read_text()
    assert [page.name for page in DOCS if str(page.relative_to(CHECKOUT)) not in text] == []


@pytest.mark.parametrize(
    ("pages", "most"), [(PAGES, 45_000), ([report.PAGE], 2_500)], ids=["manual", "measurements"]
)
def test_the_manual_stays_short(pages, most):
    assert sum(len(page.read_text().split()) for page in pages) <= most


def test_every_setting_is_documented():
    text = (CHECKOUT / "docs/reference/settings.md").read_text()
    documented = set(re.findall(r"`(\w+)`", text))
    documented |= {f"{name}_file" for name in re.findall(r"`(\w+)` †", text)}
    assert Settings.model_fields.keys() - documented == set()


def test_the_python_examples_run(capsys):
    examples = re.findall(
        r"```python\n(.*?)```", (CHECKOUT / "docs/reference/python.md").read_text(), re.S
    )
    exec("".join(examples), {})
    printed = capsys.readouterr().out
    assert printed.startswith("alert ATR-2026-00401 ('LLM")
    assert "\ndeny agentweir denied this call" in printed


def test_the_example_of_a_policy_passes_its_own_test(agentweir, tmp_path):
    page = (CHECKOUT / "docs/guides/guard.md").read_text()
    agentweir("rules", "init", tmp_path)
    (tmp_path / "tuning/policy.yaml").write_text(re.search(r"(responses:\n.*?)```", page, re.S)[1])
    [result] = run_response_cases(load_rules(tmp_path))
    assert (result.kind, result.failure) == ("deny", "")


def test_the_benchmarks_can_rewrite_each_of_their_sections(tmp_path):
    names = ["machine", "engines", "workloads", "pipeline", "sizing"]
    page = Path(shutil.copy(report.PAGE, tmp_path))
    report.rewrite(page, {name: f"new {name}" for name in names})
    text = page.read_text()
    written = re.findall(r"<!-- (\w+) -->\n(.*?)\n<!-- end -->", text, re.S)
    assert written == [(name, f"new {name}") for name in names]
    assert anchors(page) == anchors(report.PAGE)
    assert f"]({report.CHART})" in text


def test_the_page_gives_the_false_alarms_that_real_transcripts_raise(corpus, monkeypatch, capsys):
    monkeypatch.setattr(detection.corpus, "FOLDER", corpus)
    detection.print_transcripts()
    table = capsys.readouterr().out
    assert "| 50 left out |" in table
    assert table in report.PAGE.read_text()
