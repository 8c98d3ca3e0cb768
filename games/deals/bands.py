from django.utils.translation import gettext_lazy

from games.rules.variant import BAND_NAMES

DIFFICULTIES = {str(band): gettext_lazy(name) for band, name in BAND_NAMES.items()}
