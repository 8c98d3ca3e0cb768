"""Makes the database hold all that a site needs: the key that signs its sessions, and the host's translations.

A start on a new machine, or after a restore, takes them from there.
"""

import hashlib
import logging
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import transaction
from django.utils.translation.reloader import translation_file_changed

from solitaire_site import config
from solitaire_site.models import KeptFile
from solitaire_site.operations.private_files import drafting, set_aside

logger = logging.getLogger(__name__)

_KEY = "secret_key"
_KEY_DIGEST = "secret_key.sha256"  # of a SECRET_KEY that the host set, only a hash is stored
OTHER_KEY = (
    "SECRET_KEY is not the key that this site was last started with. Sessions that were signed with that one will not "
    "be accepted, so their guests lose their histories. Give every process of the site the same key."
)


def settle_secret_key() -> None:
    """Makes this process use the site's stored key, unless the host has set SECRET_KEY."""
    if config.text("SECRET_KEY"):
        if has_other_key():
            logger.warning(OTHER_KEY)
            KeptFile.objects.filter(name__in=[_KEY, _KEY_DIGEST]).delete()
        KeptFile.objects.get_or_create(name=_KEY_DIGEST, defaults={"content": _digest(str(settings.SECRET_KEY))})
        return
    own = str(settings.SECRET_KEY)
    with transaction.atomic():
        digest, _ = KeptFile.objects.get_or_create(name=_KEY_DIGEST, defaults={"content": _digest(own)})
        if bytes(digest.content) == _digest(own):
            KeptFile.objects.get_or_create(name=_KEY, defaults={"content": own.encode()})
            return
    kept = KeptFile.objects.filter(name=_KEY).first()
    if kept is None:
        raise CommandError(
            "SECRET_KEY is not set, and this site's sessions are signed with one. Set it as it was. "
            "If it is lost, set a new one, which logs everyone out."
        )
    with drafting(file := settings.DATA_DIR / _KEY) as draft:
        draft.write_bytes(kept.content)
        set_aside(file, f".before-{_digest(own)[:8].decode()}")
    settings.SECRET_KEY = bytes(kept.content).decode()


def has_other_key() -> bool:
    """Whether the host has set a SECRET_KEY that is not the one in use."""
    given = config.text("SECRET_KEY")
    return bool(given) and KeptFile.objects.filter(name=_KEY_DIGEST).exclude(content=_digest(given)).exists()


def settle_translations() -> None:
    """Copies the data folder's translations to the database. If it has none, copies them the other way."""
    kept = KeptFile.objects.filter(name__startswith="locale/")
    if files := list(settings.DATA_DIR.glob("locale/*/LC_MESSAGES/*.[mp]o")):
        with transaction.atomic():
            kept.delete()
            KeptFile.objects.bulk_create(map(_copy_of, files), ignore_conflicts=True)
        return
    for each in kept:
        (file := settings.DATA_DIR / each.name).parent.mkdir(parents=True, exist_ok=True)
        with drafting(file) as draft:
            draft.write_bytes(each.content)
        translation_file_changed(None, file)  # Django has already looked for them


def _copy_of(file: Path) -> KeptFile:
    return KeptFile(name=file.relative_to(settings.DATA_DIR).as_posix(), content=file.read_bytes())


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).hexdigest().encode()
