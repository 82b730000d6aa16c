"""A guard's decisions on the console's pages, and the buttons that tell it what to do."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from agentweir.incidents.controls import SessionControls
from agentweir.settings import Settings
from agentweir.store.session_controls import read_controls
from agentweir.store.shared import SharedStore
from console.console_browsing import found, get, post, words
from console.console_samples import HOSTILE, store_guarded
from guarded_records import KEY, OTHER_KEY, before, hijacked, wrapped

OWN_PAGE = {"Sec-Fetch-Site": "same-origin"}


@pytest.fixture
def store(tmp_path):
    by_quarantine = before(HOSTILE, "Bash", {"command": "make test"}, "toolu_3")
    by_pattern = before("pattern", "Bash", {"command": "rm -rf src"}, "toolu_4")
    no_session = before("", "Bash", {"command": "rm -rf elsewhere"}, "toolu_5")
    records = [*hijacked(HOSTILE, "deny"), wrapped(by_quarantine, "deny", OTHER_KEY)]
    records += [wrapped(call, "deny", KEY) for call in (by_pattern, no_session)]
    return store_guarded(tmp_path, [*records, *hijacked("dry", "would_deny", result="Sent.")])


def incident_of(url, search, **headers):
    return re.search(r'href="(/incident\?.*?)"', get(url, "/", headers=headers, q=search))[1]


def test_a_responder_quarantines_and_allows_while_a_guard_has_the_store(console, store, page):
    def controls():
        with guard.use() as opened:
            return read_controls(opened.reader())

    guard = SharedStore(Settings(clickhouse=store), write=True)
    page.set_viewport_size({"width": 320, "height": 700})
    with closing(guard), console(store) as url:
        assert controls() == SessionControls()
        page.goto(url + incident_of(url, "owned"))
        expect(page.locator("#state")).to_contain_text("followed, blocked")
        expect(page.locator(".decision")).to_have_text(["guard: warned", *["guard: denied"] * 2])
        expect(page.get_by_text("Full text")).to_have_count(0)
        expect(page.locator("#guard")).to_contain_text("only on sessions that go through a guard")

        page.fill("textarea", HOSTILE)
        page.click("text=Quarantine the session")
        expect(page.locator("#state")).to_contain_text("quarantined")
        expect(page.locator("#history")).to_contain_text("local user quarantined the session")
        expect(page.locator(".said")).to_contain_text("owned")
        assert controls() == SessionControls(frozenset({HOSTILE}))

        mail, other = (page.locator(".story > li", has_text=f"call of {tool}") for tool in ("send_email", "Bash"))  # fmt: skip
        mail.get_by_text("Let it through once").click()
        expect(mail).to_contain_text("It may run once")
        expect(other.locator("button")).to_have_text("Let it through once")
        assert [one[1:] for one in controls().passes] == [(HOSTILE, KEY)]
        assert page.evaluate("document.documentElement.scrollWidth") <= 320

        page.click("text=Release the session")
        expect(page.locator("#state")).not_to_contain_text("quarantined")
        assert controls().quarantined == frozenset()


def test_the_queue_and_the_refusals(console, store):
    with console(store) as url:
        assert found(url, "/", outcome="blocked") == 3
        assert "attempted, blocked" in words(get(url, "/", q="pattern"))
        dry = get(url, incident_of(url, "dry"))
        assert ("guard: would have been denied" in dry, "Let it through" in dry) == (True, False)

        unknown = post(url, incident_of(url, "pattern"), OWN_PAGE, call="<i>", note="Mine")
        assert unknown.status == 400
        assert b"denied no call with the key &#39;&lt;i&gt;&#39;" in unknown.data
        assert b">Mine</textarea>" in unknown.data

        path = incident_of(url, "elsewhere")
        assert 'form="change"' not in get(url, path)
        refused = post(url, path, OWN_PAGE, action="quarantine")
        assert (refused.status, b"work: this incident has no session" in refused.data) == (
            400,
            True,
        )


def test_a_visitor_who_may_only_read_gets_no_buttons(console, store):
    with console(store, "--user-header", "X-Forwarded-User") as url:
        path = incident_of(url, "pattern")
        shown = get(url, path)
        assert "<button" not in shown
        assert "agentweir incidents quarantine" in shown
        for form in {"action": "quarantine"}, {"call": KEY}:
            assert post(url, path, OWN_PAGE, **form).status == 403
