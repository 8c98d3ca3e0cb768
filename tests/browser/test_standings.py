from playwright.sync_api import expect

from tests.browser.player import PHONE
from tests.browser.test_accessibility import audit
from tests.clients import Guest


def test_a_guest_finds_their_first_race_on_the_board_and_on_their_profile(person, server):
    ann, bob = person(PHONE), Guest(server, "Bob")
    code = ann.host(deal=None)
    bob.post(f"races/{code}/join")
    socket = bob.connect(code)
    socket.send("ready")
    ann.click("I’m ready")
    socket.state("running")
    socket.play(["1-a"])
    socket.send("resign")
    socket.sync()
    ann.resign()
    socket.state("finished")

    ann.visit("/leaderboards")
    assert ann.page.locator("#board-rows").bounding_box()["y"] < PHONE[1] / 2
    ann.unfold("Filter")
    ann.page.get_by_role("link", name="My rivals").click()
    expect(ann.page.locator("#board-rows tbody th")).to_have_text(["Ann You", "Bob"])
    expect(ann.page.locator("tr.mine")).to_be_in_viewport()
    audit(ann)
    ann.page.get_by_role("link", name="Daily").click()
    ann.sees("Play today’s daily")
    audit(ann)
    ann.page.go_back()
    ann.page.locator("tr.mine a").click()
    expect(ann.page.get_by_role("img", name="Rating over time")).to_be_visible()
    replay = f"/replays/{code}?player={ann.page.url.rpartition('/')[2]}"
    expect(ann.page.get_by_role("link", name="Replay", exact=True)).to_have_attribute("href", replay)
    audit(ann)
    expect(ann.page.get_by_label("Result")).to_have_count(0)  # one race needs no filter
    ann.visit(f"{ann.page.url}?company=someone")
    ann.page.get_by_label("Result").select_option("won")
    ann.click("Filter")
    ann.sees("Nothing fits that filter.")
