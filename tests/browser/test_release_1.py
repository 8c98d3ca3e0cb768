from tests.release_1.site import OldSite


def test_moves_that_release_1_stored_in_the_browser_are_sent(person, tmp_path):
    with OldSite(tmp_path) as site:
        code, bob = site.races["running"], person(origin=site.url, taught=False)
        rival = site.people["Ann"].connect(code)
        bob.context.add_cookies([{"name": "sessionid", "value": site.people["Bob"].session, "url": site.url}])
        bob.visit("/rules")
        bob.page.evaluate("(stored) => Object.assign(localStorage, stored)", site.facts["storage"])
        bob.visit(f"/r/{code}")
        bob.wait_for_cards()
        rival.progress(site.people["Bob"], 7)
        assert site.people["Bob"].connect(code).next("state")["you"]["moves"] == site.facts["line"][:7]
