import json
import re
import time

from playwright.sync_api import expect

from games.rules import VARIANTS
from games.solver import solve
from games.standings.pace import QUICKEST_MEAN_MS, QUICKEST_MEDIAN_MS
from tests.browser.player import PHONE, deal_next, get_ready
from tests.browser.test_accessibility import audit
from tests.clients import TUXEDO_WIN, Guest, start_race
from tests.replays.lines import losing_line
from tests.replays.test_solution import SOLUTION


def followed_places(visitor):
    return visitor.page.locator(".followed .place").evaluate_all("(all) => all.map((each) => each.ariaLabel)")


def test_from_the_finish_to_the_leaderboard_to_the_losing_move_and_on(person, server):
    ann, bob, tuxedo, deal = person(), person(), VARIANTS["tuxedo"], 900_003
    line, (*moves, last) = losing_line(deal), solve(tuxedo, tuxedo.deal(deal)).moves
    deal_next(server, "tuxedo", deal, [*moves, last])
    code = ann.host(name="Annika", deal=None, difficulty="hard", autoplay=True)
    bob.join(f"/r/{code}", "Boris")
    get_ready(ann, bob)
    began = time.monotonic()
    bob.type_moves(*line)
    lost_position = bob.places()
    for move in moves:  # any quicker and the win is held for review
        ann.type_moves(move)
        time.sleep(2 * QUICKEST_MEDIAN_MS / 1000)
    time.sleep(max(0, began + (len(moves) + 2) * QUICKEST_MEAN_MS / 1000 - time.monotonic()))
    ann.type_moves(last)
    bob.resign()
    bob.sees("Rematch")

    bob.follow("Leaderboard")
    bob.sees("Annika", "#board-rows")
    bob.visit("/leaderboards/tuxedo?by=time")
    bob.page.get_by_role("row").filter(has_text="Annika").get_by_role("link", name="Replay").click()
    bob.sees(f"The deal was lost at move {len(line)}")
    audit(bob)
    losing = bob.page.request.get(f"{bob.origin}/api/v1/races/{code}/post-mortem").json()["study"]["players"][1]
    bob.page.get_by_role("radio", name="Boris").check()
    bob.page.get_by_label("Time in the race").fill(str(losing["losing_move"]["time_ms"]))
    assert followed_places(bob) == lost_position

    bob.follow("Records for this deal")
    bob.sees("Annika", "#board-rows")
    audit(bob)
    bob.page.go_back()
    bob.sees("Thinking", "#reports")
    bob.click("The losing move")
    bob.click("Loses the deal. Show better")
    expect(bob.page.locator(".followed .hinted-target")).to_have_count(1)
    bob.sees("Better: ", ".followed")
    bob.click("The better move")
    before = followed_places(bob)
    bob.click("Play from here")
    bob.wait_for_cards()
    assert bob.places() == before
    bob.type_moves(*losing["losing_move"]["winning_line"])
    expect(bob.page.locator("#board .card.home")).to_have_count(52)


def test_the_viewer_on_a_phone_by_keys_link_and_file(person, server, tmp_path):
    guests = Guest(server, "<b>Ann</b>"), Guest(server, "Bob")
    code, (hers, his) = start_race(*guests, public=True)
    his.play(["1-a", "undo", "2-b"])
    hers.play(TUXEDO_WIN)
    his.send("resign")
    his.state("finished")

    visitor = person(PHONE)
    page, note = visitor.page, visitor.page.locator(".followed .note")
    visitor.visit("/replays")
    visitor.sees("just now")
    audit(visitor)
    page.locator(f'a[href="/replays/{code}"]').click()
    visitor.sees("<b>Ann</b>", "#boards")
    expect(page.locator("#boards figure").filter(visible=True)).to_have_count(1)
    for key in ("2", "Home", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(note).to_have_text("#2 · Move undone")
    visitor.visit(page.get_by_label("Link to this moment").input_value())
    expect(note).to_have_text("#2 · Move undone")
    page.keyboard.press("1")
    page.keyboard.press("Space")
    expect(page.locator(".followed .count")).to_have_text("52/52")
    visitor.click("Compare with the solver")
    visitor.sees("Solver", ".followed")
    audit(visitor)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download the replay").click()
    text = download.value.path().read_text()
    visitor.visit("/replays/open")
    (tmp_path / "bad.json").write_text(text.replace('"2-b"', '"a-b"'))
    page.get_by_label("Replay file").set_input_files(tmp_path / "bad.json")
    visitor.sees("('a-b') is illegal")
    audit(visitor)
    (tmp_path / "good.json").write_text(text, "utf-16")
    page.get_by_label("Replay file").set_input_files(tmp_path / "good.json")
    visitor.sees("The deal", ".followed")
    page.keyboard.press("End")
    expect(page.locator(".followed .count")).to_have_text("52/52")

    stopped = {"name": "Ann", "result": "resigned", "moves": ["1-a"], "times_ms": [1000]}
    (tmp_path / "ended.json").write_text(
        json.dumps(json.loads(text) | {"players": [stopped | {"place": 1}, stopped | {"place": 2}]})
    )
    visitor.visit("/replays/open")
    page.get_by_label("Replay file").set_input_files(tmp_path / "ended.json")
    expect(page.locator("#reports")).to_contain_text(re.compile("1stEnded the race.*2ndResigned"))

    alone = {"name": "W" * 200, "result": "resigned", "place": 1, "moves": [], "times_ms": []}
    (tmp_path / "alone.json").write_text(json.dumps(json.loads(text) | {"players": [alone]}))
    visitor.visit("/replays/open")
    page.get_by_label("Replay file").set_input_files(tmp_path / "alone.json")
    visitor.sees("Resigned · 0 moves")
    expect(page.get_by_text("1st")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE[0]


def test_a_pasted_freecell_solution_is_mended_and_watched(person):
    visitor = person(PHONE)
    visitor.visit("/replays/open")
    box = visitor.page.get_by_label("paste a FreeCell solution")
    box.fill(SOLUTION.replace("7b", "7a"))
    visitor.click("Watch the solution")
    visitor.sees("Move 23 ('7a') is illegal")
    box.fill(box.input_value().replace("7a", "7b"))
    visitor.click("Watch the solution")
    visitor.sees("FreeCell, deal 7851")
    expect(visitor.button("Pause")).to_be_visible()
    visitor.page.keyboard.press("End")
    expect(visitor.page.locator(".followed .count")).to_have_text("52/52")
    expect(visitor.page.locator("#time")).to_have_text(re.compile(r"^(\d+)/\1$"))
    expect(visitor.page.locator("#viewer")).not_to_contain_text(re.compile(r"\d:\d\d"))


def test_namesakes_links_to_boards_and_stepping_past_the_end(person, server):
    guests = Guest(server, "Sam"), Guest(server, "Sam")
    code, (first, second) = start_race(*guests, public=True)
    second.play(["1-a"])
    first.play(TUXEDO_WIN)
    time.sleep(2)  # the shortest pause that counts as a think
    second.send("resign")
    second.state("finished")

    visitor = person(PHONE)
    page, followed = visitor.page, visitor.page.locator(".followed figcaption bdi")
    visitor.visit("/replays")
    expect(page.locator(f'li:has(a[href="/replays/{code}"]) bdi')).to_have_text(["Sam", "Sam (2)"])
    visitor.visit(f"/players/{guests[1].id}")
    visitor.follow("Replay")
    expect(followed).to_have_text("Sam (2)")
    visitor.sees("before resigning", "#reports")

    page.keyboard.press("End")
    end = page.locator("#time").text_content()
    visitor.click("Next move")
    visitor.sees("That was this player’s last move", "#toast")
    expect(page.locator("#time")).to_have_text(end)

    visitor.click("Compare with the solver")
    for _ in range(3):
        visitor.click("Next move")
    position = followed_places(visitor)
    visitor.visit(page.get_by_label("Link to this moment").input_value())
    expect(followed).to_have_text("Solver")
    assert followed_places(visitor) == position


def test_check_and_the_replay_give_the_losing_move_one_number(person):
    deal, line = next((deal, line) for deal in range(1, 50) if (line := losing_line(deal)))
    ann = person()
    code = ann.host(deal=deal, practice=True)
    ann.wait_for_cards()
    ann.type_moves("1-a")
    ann.click("Undo")
    ann.type_moves(*line)
    ann.click("Check")
    ann.sees(f"Lost since move {len(line) + 2}: ", "#banner")
    move = ann.page.locator("#banner b").text_content().partition(": ")[2]
    ann.resign()
    ann.sees("Replay", "#result")
    ann.visit(f"/replays/{code}")
    ann.sees(f"The deal was lost at move {len(line) + 2} ")
    ann.sees(f"): {move}.", "#reports")
