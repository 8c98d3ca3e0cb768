from django.db.models import QuerySet

from games.deals.models import Deal
from games.rules import Variant


def catalogue_deals(variant: Variant, difficulty: str | None = None) -> QuerySet[Deal]:
    """A game's practice deals by number, in one band or all. Layouts and solutions load only when they are read."""
    deals = Deal.objects.filter(game=variant.key, in_catalogue=True).defer("layout", "solution").order_by("number")
    return deals.filter(difficulty=difficulty) if difficulty else deals
