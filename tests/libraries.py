"""The libraries that `forks.py` imports ahead. None may read a setting, or start a thread or an event loop."""

import gc
from importlib import import_module

from django.conf import settings

_MODULES = """
    autobahn.twisted.websocket channels.routing channels_redis.pubsub confusable_homoglyphs.confusables
    daphne.http_protocol daphne.ws_protocol django.contrib.admin django.contrib.auth.hashers
    django.contrib.auth.password_validation django.contrib.staticfiles.finders django.core.management.commands.migrate
    django.db.backends.postgresql.psycopg_any django.db.backends.sqlite3.base django.db.models.sql.compiler
    django.template.defaulttags django.test django.views.i18n django_stubs_ext environ filelock ifaddr jwt msgspec
    openskill.models PIL.ImageDraw PIL.ImageFont platformdirs prometheus_client psycopg_pool pydantic.dataclasses
    pydantic.networks redis.asyncio regex segno twisted.internet.asyncioreactor twisted.internet.endpoints
    uvicorn.protocols.http.httptools_impl uvicorn.protocols.websockets.websockets_sansio_impl uvloop
    whitenoise.middleware
"""

gc.disable()
for name in _MODULES.split():
    import_module(name)
assert not settings.configured
gc.freeze()  # or each child's collector would touch, and so copy, all that it shares
gc.enable()
