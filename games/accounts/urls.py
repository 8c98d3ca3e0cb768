from django.contrib import admin
from django.urls import path
from django.views.generic import RedirectView

from games.accounts import access, pages, privacy

urlpatterns = [
    path("account", pages.account, name="account"),
    path("account/signup", access.sign_up, name="sign-up"),
    path("account/login", access.log_in, name="log-in"),
    path("account/logout", access.log_out, name="log-out"),
    path("account/forgot", access.ask_for_reset, name="ask-for-reset"),
    path("account/reset", access.reset_password, name="reset-password"),
    path("account/name", pages.rename, name="rename"),
    path("account/password", pages.change_password, name="change-password"),
    path("account/email", pages.change_email, name="change-email"),
    path("account/tokens", pages.add_token, name="add-token"),
    path("account/tokens/<int:token_id>/revoke", pages.remove_token, name="remove-token"),
    path("account/data", pages.download, name="download-data"),
    path("account/delete", pages.delete, name="delete-account"),
    path("privacy", privacy.privacy, name="privacy"),
    path("admin", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/logout/", access.log_out),
    path("admin/", admin.site.urls),
]
