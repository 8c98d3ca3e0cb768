import pytest

from games.common.errors import Refused
from games.deals.models import Deal
from games.deals.services import numbered_deal
from games.races.models import Race
from games.rules import VARIANTS


def test_a_deal_stored_under_other_rules_is_refused(db):
    game = VARIANTS["tuxedo"]
    deal = Deal.objects.create(game=game.key, number=7654321, layout=game.deal(7654321).to_json(), rules_version=9)
    for use in (lambda: numbered_deal(game, deal.number), Race(deal=deal).new_game):
        with pytest.raises(Refused, match="stored under version 9 of the rules, and this site plays version 1"):
            use()
