from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.tokens import default_token_generator
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.utils.translation import gettext_lazy as _

from games.accounts.login.throttling import PASSWORD_CHECKS, fold_username
from games.common.errors import Refused
from games.players.models import Player
from games.players.names import MAX_NAME_LENGTH, clean_name
from games.players.services import name_for

USERNAME_TAKEN = _("That username is taken.")


def _password(label: Any, autocomplete: str, help_text: Any = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, max_length=1000, strip=False, widget=widget, help_text=help_text)


def _replacing_password() -> forms.CharField:
    advice = _("At least 8 characters, and not a common password. A change also revokes your API tokens.")
    return _password(_("New password"), "new-password", advice)


def _email() -> forms.EmailField:
    return forms.EmailField(
        label=_("Email (optional)"),
        max_length=254,
        required=False,
        help_text=_("Used only to reset your password, where the host has set up mail."),
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


class SignUpForm(forms.Form):
    username = auth_forms.UsernameField(
        label=_("Username"),
        max_length=MAX_NAME_LENGTH,
        validators=[UnicodeUsernameValidator(message=_("Use only letters, digits and @ . + - _ with no spaces."))],
        help_text=_("Only for logging in. Other players never see it."),
    )
    password = _password(_("Password"), "new-password", _("At least 8 characters, and not a common password."))
    name = forms.CharField(
        label=_("The name that others see"),
        max_length=1000,
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text=_("Shown in races and on leaderboards. You can change it at any time."),
    )
    email = _email()

    def __init__(self, guest: Player | None, data: Any) -> None:
        super().__init__(data, initial={"name": guest.name if guest else ""})
        self.guest = guest

    def clean_name(self) -> str:
        """Blank keeps the name that they have."""
        if not self.cleaned_data["name"] or "name" not in self.changed_data:
            return ""
        try:
            return name_for(self.guest, self.cleaned_data["name"])
        except Refused as refusal:
            raise forms.ValidationError(refusal.message) from None

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        folded = fold_username(username)
        if len(folded) > 150 or not clean_name(username):
            raise forms.ValidationError(_("Choose a username of ordinary letters."))
        if User.objects.filter(username__iexact=folded).exists():
            raise forms.ValidationError(USERNAME_TAKEN)
        return username

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password


class LogInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": _("That username and password do not match."),
    }


class ProvenForm(forms.Form):
    """A form that asks for the password, so that someone at an unattended browser cannot use it."""

    password = _password(_("Current password"), "current-password")

    def __init__(self, user: User, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.user = user

    def clean_password(self) -> None:
        if not knows_password(self.user, self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))


class PasswordForm(ProvenForm):
    new_password = _replacing_password()

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        validate_password(password, self.user)
        return password


class EmailForm(ProvenForm):
    email = _email()
    field_order = ["email", "password"]


class ResetForm(forms.Form):
    key = forms.CharField(required=False, widget=forms.HiddenInput)
    new_password = _replacing_password()
    user: User

    def clean(self) -> None:
        user_id, _dot, token = self.cleaned_data.get("key", "").partition(".")
        known = user_id.isdecimal() and len(user_id) < 19
        user = User.objects.filter(pk=int(user_id), is_active=True).first() if known else None
        if user is None or not default_token_generator.check_token(user, token):
            raise forms.ValidationError(_("This link has been used, has expired or is incomplete. Ask for a new one."))
        self.user = user
        if password := self.cleaned_data.get("new_password"):
            try:
                validate_password(password, user)
            except forms.ValidationError as error:
                self.add_error("new_password", error)


def knows_password(user: User, password: str) -> bool:
    PASSWORD_CHECKS.spend(str(user.pk))
    return user.check_password(password)


def confirms_deletion(player: Player, confirmation: str) -> bool:
    """An account's owner gives the password. A guest, who has none, gives their name."""
    if player.user:
        return knows_password(player.user, confirmation)
    return fold_username(" ".join(confirmation.split())) == fold_username(player.name)
