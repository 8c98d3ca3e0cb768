"""Django's PostgreSQL backend, with transactions that neither wait for a lock nor hold one for long."""

from functools import cached_property
from types import TracebackType

from django.db import OperationalError
from django.db.backends.postgresql import base
from django.db.utils import DatabaseErrorWrapper
from psycopg import InternalError, errors

from games.common.waits import LOCK_WAIT, WAITS


class _Errors(DatabaseErrorWrapper):
    """Treats a session that the server has ended, or a read-only database, as an outage (`OperationalError`)."""

    wrapper: base.DatabaseWrapper

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        # psycopg raises a plain InternalError if it learns that the session has ended while it commits.
        ended = type(error) is InternalError or isinstance(error, errors.IdleInTransactionSessionTimeout)
        if error and (ended or isinstance(error, errors.ReadOnlySqlTransaction)):
            self.wrapper.errors_occurred = True
            raise OperationalError(*error.args) from error
        super().__exit__(kind, error, traceback)


class DatabaseWrapper(base.DatabaseWrapper):
    _migrating = False

    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _Errors(self)

    def prepare_database(self) -> None:
        """`migrate` calls this first. A migration may wait long for a table, so it gets no timeouts."""
        super().prepare_database()
        self._migrating = True

    def _start_transaction_under_autocommit(self) -> None:
        # Behind PgBouncer only a transaction's own settings hold. They travel with BEGIN, so they cost no round trip.
        waits = (0, 0) if self._migrating else (LOCK_WAIT.get(), WAITS.stuck)
        lock_ms, idle_ms = (round(seconds * 1000) for seconds in waits)
        with self.wrap_database_errors:
            self.connection.execute(
                f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = {lock_ms}; "
                f"SET LOCAL idle_in_transaction_session_timeout = {idle_ms}"
            )
