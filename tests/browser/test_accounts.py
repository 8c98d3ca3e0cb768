from playwright.sync_api import expect

from tests.accounts.shortcuts import PASSWORD
from tests.browser.player import PHONE
from tests.browser.test_accessibility import audit

_MAKE_HOST = """
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
host = User.objects.create_superuser("Host")
print(f"{host.pk}.{default_token_generator.make_token(host)}")
"""


def submit(visitor, button, **fields):
    for name, value in fields.items():
        visitor.page.locator(f"input[name={name}]").fill(value)
    visitor.click(button)


def test_signing_up_logging_in_on_a_phone_that_has_played_and_leaving(person):
    desk, phone = person(), person(PHONE)
    desk.visit("/account")
    desk.page.get_by_role("link", name="Make an account").click()
    submit(desk, "Make my account", username="Wanderer", password="password")
    desk.sees("too common")
    audit(desk)
    submit(desk, "Make my account", password=PASSWORD)
    submit(desk, "Make a token", label="My bot")
    desk.sees("Copy it now")
    audit(desk)
    desk.page.reload()
    expect(desk.page.get_by_role("button", name="Revoke")).to_have_count(1)
    expect(desk.page.get_by_text("Copy it now")).to_have_count(0)
    for page in ("password", "email", ""):
        desk.visit(f"/account/{page}".rstrip("/"))
        audit(desk)

    phone.play_solo(name="Phone")
    phone.resign()
    phone.sees("Challenge a friend")
    phone.visit("/account/login")
    audit(phone)
    submit(phone, "Log in", username="wanderer", password=PASSWORD)
    phone.sees("Nothing would be lost.")
    audit(phone)
    phone.click("Add to my account")
    phone.sees("now in your account")
    audit(phone)
    desk.follow("Progress")
    desk.sees("Resigned", within=".past-races")

    desk.host(name="")
    desk.sees("Invite a friend")
    phone.page.get_by_role("link", name="Delete your account").click()
    audit(phone)
    submit(phone, "Delete my account for good", confirmation=PASSWORD)
    phone.sees("Your account is deleted.")
    expect(desk.page.locator("#my-name")).to_have_text("Account")  # the open room lets go of the player
    desk.visit("/account")
    desk.sees("You don’t need an account to play")


def test_a_double_tap_makes_one_account_and_a_logout_reaches_the_race_in_another_tab(person, server):
    ann = person()
    guest = ann.api("session", name="Hasty")
    ann.visit("/account/signup")
    expect(ann.page.get_by_label("The name that others see")).to_have_value("Hasty")
    ann.page.locator("input[name=username]").fill("hasty@example.org")
    ann.page.locator("input[name=password]").fill(PASSWORD)
    # The second comes while the first is still hashing the password.
    ann.button("Make my account").evaluate("(button) => (button.click(), setTimeout(() => button.click(), 100))")
    ann.sees("Your account is ready")
    assert ann.api("session") == guest

    ann.play_solo()
    other = ann.new_tab()
    other.goto(f"{server.url}/account")
    other.get_by_role("button", name="Log out").click()
    expect(ann.page.locator("#my-name")).to_have_text("Account")
    expect(ann.button("Resign")).to_be_hidden()


def test_a_reset_link_and_the_admin_work_under_the_content_security_policy(person, server):
    host, troll = person(), person()
    troll.api("session", name="Troll")
    key = server.manage("shell", "--verbosity=0", "--command", _MAKE_HOST).stdout.strip()
    host.visit(f"/account/reset#{key}")
    submit(host, "Save", new_password=PASSWORD)
    host.sees("Your password is changed")
    assert key.partition(".")[2] not in server.log

    host.visit("/admin")
    audit(host)
    submit(host, "Log in", username="host", password=PASSWORD)
    audit(host)
    host.page.get_by_role("link", name="Players", exact=True).last.click()
    host.page.get_by_role("row", name="Troll").get_by_role("checkbox").check()
    host.sees("1 of")  # the admin's own scripts run
    host.page.locator("select[name=action]").select_option("ban")
    host.click("Go")
    host.sees("Done.")
    audit(host)
    host.page.get_by_role("link", name="Troll").click()
    host.sees("Change player")
    audit(host)
    host.page.set_viewport_size({"width": PHONE[0], "height": PHONE[1]})
    for path in ("races/race/", "standings/flag/", "auth/group/add/", f"auth/user/{key.partition('.')[0]}/change/"):
        host.visit(f"/admin/{path}")
        audit(host)
    troll.visit("/account")
    troll.sees("has banned this player")
