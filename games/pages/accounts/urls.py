from django.contrib import admin
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.generic import RedirectView

from games.common.costly import hashes_password
from games.pages.accounts import account, invitations, login, reporting

urlpatterns = [
    path("account", account.account, name="account"),
    path("account/signup", login.sign_up, name="sign-up"),
    path("account/login", login.log_in, name="log-in"),
    path("account/guest", login.add_guest, name="add-guest"),
    path("account/logout", login.log_out, name="log-out"),
    path("account/forgot", login.ask_for_reset, name="ask-for-reset"),
    path("account/reset", login.reset_password, name="reset-password"),
    path("account/name", account.rename, name="rename"),
    path("account/password", account.change_password, name="change-password"),
    path("account/email", account.change_email, name="change-email"),
    path("account/tokens", account.add_token, name="add-token"),
    path("account/tokens/<int:token_id>/revoke", account.remove_token, name="remove-token"),
    path("account/data", account.download, name="download-data"),
    path("account/delete", account.delete, name="delete-account"),
    path("invitation", invitations.invitation, name="invitation"),
    path("players/<int:player_id>/report", reporting.report_name, name="report-name"),
    path("players/<int:player_id>/block", reporting.block, name="block"),
    path("players/<int:player_id>/unblock", reporting.unblock, name="unblock"),
    path("replays/<str:code>/report", reporting.report_run, name="report-run"),
    path("admin", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/logout/", login.log_out),
    # The admin's own views, listed again only to mark them with `hashes_password`.
    path("admin/login/", hashes_password(never_cache(admin.site.login))),
    path("admin/password_change/", hashes_password(admin.site.admin_view(admin.site.password_change))),
    path("admin/", admin.site.urls),
]
