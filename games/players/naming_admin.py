"""For the admin of anything that players name."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.common.errors import Refused
from games.players.names import forbidden_words, has_forbidden_word


def rename_form(allowed_name: Callable[[str], str]) -> type[forms.ModelForm[Any]]:
    """An admin form that checks a name by the same rule as for players."""

    class RenameForm(forms.ModelForm[Any]):
        def clean_name(self) -> str:
            try:
                return allowed_name(self.cleaned_data["name"])
            except Refused as refusal:
                raise forms.ValidationError(refusal.message) from None

    return RenameForm


class NameFilter(admin.SimpleListFilter):
    """Finds names that have a forbidden word, since forbidding a word renames nothing."""

    title, parameter_name = _("name"), "named"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("badly", _("Has a forbidden word"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not self.value():
            return queryset
        words, names = forbidden_words(), queryset.order_by().values_list("name", flat=True).distinct()
        return queryset.filter(name__in=[name for name in names if has_forbidden_word(name, words)])
