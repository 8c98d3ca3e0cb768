from django.contrib import admin
from django.urls import path
from django.views.generic import RedirectView

from games.accounts import access, invitations, pages, privacy, reporting

urlpatterns = [
    path("account", pages.account, name="account"),
    path("account/signup", access.sign_up, name="sign-up"),
    path("account/login", access.log_in, name="log-in"),
    path("account/guest", access.add_guest, name="add-guest"),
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
    path("invitation", invitations.invitation, name="invitation"),
    path("players/<int:player_id>/report", reporting.report_name, name="report-name"),
    path("players/<int:player_id>/block", reporting.block, name="block"),
    path("players/<int:player_id>/unblock", reporting.unblock, name="unblock"),
    path("replays/<str:code>/report", reporting.report_run, name="report-run"),
    path("privacy", privacy.privacy, name="privacy"),
    path("admin", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/logout/", access.log_out),
    path("admin/", admin.site.urls),
]
