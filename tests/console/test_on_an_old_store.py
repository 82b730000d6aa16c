"""The console on the stores of earlier releases."""

import re

from compatibility.conftest import migrated_store, migrated_stores, release  # noqa: F401
from compatibility.releases import only_releases
from console.console_browsing import get, words


@only_releases(lacking="store/stored_events.jsonl")
def test_one_without_events_or_the_effects_of_tuning_opens(console, migrated_store):  # noqa: F811
    with console(migrated_store, "--source-text", "off") as url:

        def pages_behind(path, kind, most):
            links = re.findall(rf'class="title" href="(/{kind}\?.*?)"', get(url, path))
            return "".join(get(url, link) for link in links[:most])

        assert "Told from alerts alone" in pages_behind("/", "incident", 3)
        assert "would have silenced" in pages_behind("/alerts?since=all", "alert", 3)
        assert "Its scope is stored when the rules are next loaded" in pages_behind("/rules", "rule", 20)  # fmt: skip


@only_releases(having="printed/stories.jsonl")
def test_each_incident_s_page_has_its_quotes_and_notes(console, migrated_store, release):  # noqa: F811
    with console(migrated_store, "--source-text", "off") as url:
        for story in release.rows("printed/stories.jsonl"):
            page = "".join(words(get(url, "/incident", id=story["incident_id"])).split())
            quotes = [quote["text"] for step in story["steps"] for quote in step["quotes"]]
            notes = [entry["note"] for entry in story["history"] if entry["author"]]
            texts = [story["title"], *quotes, *notes]
            # A mark within a text adds spaces.
            assert [text for text in texts if "".join(text.split()) not in page] == []
