"""The shipped translations are whole, current and compiled, and no text escapes them."""

import ast
import gettext
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from django.template.base import Lexer, TokenType
from django.test import Client, override_settings
from django.utils.translation import deactivate, to_locale

from games.players.made_up_names import is_random_name
from games.players.names import person_name
from solitaire_site.config import SHIPPED_LANGUAGES
from tests.programs import require_program
from tests.server import ROOT, Server

LOCALES = [to_locale(code) for code in SHIPPED_LANGUAGES if code != "en"]
DOMAINS = ("django", "djangojs")
_WORD = re.compile(r"[A-Za-z]{2,}")
_NOT_WORDS = re.compile(r"https://|action=|one-form")  # an example address, and blocks that fill in attributes
# Only programs can be refused here, and before a request's language is known.
_FOR_PROGRAMS = {"handshake.py", "frames.py", "screening.py"}
_SLOTS = re.compile(r"%\(\w+\)[sd]|%[sd]|</?\w+[^>]*>")


@pytest.fixture(autouse=True)
def _english_afterwards():
    """The test client leaves a request's language active in this thread."""
    yield
    deactivate()


def file_of(locale, domain, suffix):
    return ROOT / "solitaire_site" / "locale" / locale / "LC_MESSAGES" / f"{domain}.{suffix}"


def catalogue(path):
    with path.open("rb") as file:
        return {text: words for text, words in gettext.GNUTranslations(file)._catalog.items() if text}


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    """The texts that the source has now."""
    require_program("xgettext", install="install gettext")
    copy = tmp_path_factory.mktemp("extracted")
    for part in ("solitaire_site", "games", "templates"):
        shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__", "locale"))
    command = [sys.executable, shutil.copy(ROOT / "manage.py", copy), "makemessages", "-l", "de", "-d"]
    for domain in DOMAINS:
        subprocess.run([*command, domain], cwd=copy, env=Server(copy / "data").env | {"PYTHONPATH": ""}, check=True)
    return copy / "solitaire_site/locale/de/LC_MESSAGES"


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("locale", LOCALES)
def test_a_translation_is_whole_current_and_compiled(extracted, tmp_path, locale, domain):
    source, compiled = file_of(locale, domain, "po"), tmp_path / "compiled.mo"
    wanted = extracted / f"{domain}.po"
    missing = subprocess.run(["msgcmp", "--no-fuzzy-matching", source, wanted], capture_output=True, text=True)
    assert (missing.returncode, missing.stderr) == (0, "")  # it also warns of a text that is no longer used
    subprocess.run(["msgfmt", "--check-format", "-o", compiled, source], check=True)
    assert catalogue(file_of(locale, domain, "mo")) == catalogue(compiled), "run compilemessages"
    for text, words in catalogue(compiled).items():
        if isinstance(text, str):
            assert sorted(_SLOTS.findall(words)) == sorted(_SLOTS.findall(text)), text


@pytest.mark.parametrize(
    ("asked", "chosen", "shown"),
    [("es-MX,en;q=0.5", "", "es"), ("zh-CN", "", "zh-hans"), ("ja", "", "en"), ("de", "fr", "fr"), ("de", "x", "de")],
)
@pytest.mark.django_db
def test_the_language_is_the_players_choice_or_else_the_browsers(asked, chosen, shown):
    client = Client(headers={"Accept-Language": asked})
    client.cookies["language"] = chosen
    assert f'<html lang="{shown}">' in client.get("/").text


@pytest.mark.django_db
def test_rules_lessons_and_refusals_are_translated():
    english, chinese = (Client(headers={"Accept-Language": language}) for language in ("en", "zh"))
    for route in ("lessons/klondike", "races/NOSUCH", "races/NOSUCH/replay"):
        texts = [client.get(f"/api/v1/{route}").json() for client in (english, chinese)]
        said = [each.get("message") or each["steps"][0]["text"] + each["rules"]["guide"][0] for each in texts]
        assert [bool(re.search("[a-z]{3}", each)) for each in said] == [True, False], route


@pytest.mark.django_db
@pytest.mark.parametrize("language", SHIPPED_LANGUAGES)
def test_a_guests_made_up_name_is_in_their_language(language):
    client = Client(headers={"Accept-Language": language})
    name = client.post("/api/v1/session", {}, content_type="application/json").json()["name"]
    assert person_name(name) == name
    assert is_random_name(name)
    with override_settings(LANGUAGES=[("en", "English")]):
        assert is_random_name(name) == (language == "en")


class _ShownText(HTMLParser):
    _READ_OUT = ("alt", "aria-label", "placeholder", "title", "data-confirm", "data-done")

    def __init__(self, markup):
        super().__init__()
        self.found = []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.found += [value for name, value in attrs if name in self._READ_OUT and value]

    def handle_data(self, data):
        self.found.append(data)


def unmarked_in_template(source):
    outside, depth = "", 0
    for token in Lexer(re.sub(r"{% block page_class %}.*?{% endblock %}", "", source)).tokenize():
        tag = token.contents.split()[0] if token.token_type == TokenType.BLOCK else ""
        depth += (tag == "blocktranslate") - (tag == "endblocktranslate")
        if token.token_type == TokenType.TEXT and not depth:
            outside += token.contents
    shown = (text.strip() for text in _ShownText(outside).found)
    return [text for text in shown if _WORD.search(text) and not _NOT_WORDS.match(text)]


def unmarked_in_script(source):
    """Texts that read like a sentence or a label: they start with a capital and a small letter."""
    code = re.sub(r"/\*.*?\*/|(?<!:)//[^\n]*", "", source, flags=re.DOTALL)
    text = r"""(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`)"""
    code = re.sub(rf"(?:gettext|new Error)\(\s*{text}(?:,\s*{text})?", "", code)
    code = re.sub(rf"^ *{text}:", "", code, flags=re.MULTILINE)  # an object's key
    return [each for each in re.findall(text, code) if re.match(r".[A-Z][a-z]+[ .,:!?…]", each)]


def unmarked_refusals(source):
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    refusals = (call for call in calls if getattr(call.func, "id", "") in ("Refused", "Limit"))
    texts = (each for call in refusals for each in call.args[1:] if isinstance(each, ast.Constant | ast.JoinedStr))
    return [text for text in map(ast.unparse, texts) if re.search(r"[A-Za-z]{2} [a-z]{2}", text)]


_FINDERS = {".html": unmarked_in_template, ".txt": unmarked_in_template, ".js": unmarked_in_script}
_FINDERS[".py"] = unmarked_refusals


@pytest.mark.parametrize(
    ("suffix", "marked", "unmarked"),
    [
        (".html", '<p class="big">{% translate "Hello" %}</p>', "<p>Hello</p>"),
        (".html", "{% blocktranslate %}Hi {{ name }}{% endblocktranslate %}", '<img alt="A card">'),
        (".js", 'toast(gettext("Not now"));', 'toast("Not now");'),
        (".py", 'Refused("full", _("It is full."), 409)', 'Refused("full", f"It has {seats} seats.", 409)'),
    ],
)
def test_the_finders_tell_marked_text_from_unmarked(suffix, marked, unmarked):
    assert (_FINDERS[suffix](marked), len(_FINDERS[suffix](unmarked))) == ([], 1)


def test_all_text_is_marked_for_translation():
    files = [file for part in ("templates", "games", "solitaire_site") for file in (ROOT / part).rglob("*")]
    files = [file for file in files if file.name not in _FOR_PROGRAMS]
    found = {
        file.relative_to(ROOT).as_posix(): _FINDERS[file.suffix](file.read_text())
        for file in files
        if file.suffix in _FINDERS
    }
    assert {name: texts for name, texts in found.items() if texts} == {}
