"""For the servers that many tests share. The real hasher takes a third of a second for each password."""

from solitaire_site.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
