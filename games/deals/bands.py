from django.utils.translation import gettext_lazy as _

DIFFICULTIES = {"easy": _("Easy"), "medium": _("Medium"), "hard": _("Hard"), "expert": _("Expert")}
