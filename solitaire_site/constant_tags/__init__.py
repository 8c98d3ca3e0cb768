"""Django's `url`, `static` and `translate`, worked out once for each language where their argument is a literal.

They were most of what a page cost to render. The settings put these libraries in the place of Django's.
"""

import re
from collections.abc import Callable

from django.template import Context, Library, Node, defaulttags
from django.template.base import Parser, Token
from django.utils.translation import get_language

_ONE_LITERAL = re.compile(r"""\w+ +("[^"]*"|'[^']*')""")


class _Remembered(Node):
    child_nodelists = ()

    def __init__(self, node: Node) -> None:
        self._node = node
        self._by_language: dict[str | None, str] = {}

    def render(self, context: Context) -> str:
        if (language := get_language()) not in self._by_language:
            self._by_language[language] = self._node.render(context)
        return self._by_language[language]


def _remembering(compile_tag: Callable[[Parser, Token], Node]) -> Callable[[Parser, Token], Node]:
    def compile_remembered(parser: Parser, token: Token) -> Node:
        node = compile_tag(parser, token)
        return _Remembered(node) if _ONE_LITERAL.fullmatch(token.contents) else node

    return compile_remembered


def with_constant_tags(library: Library, *names: str) -> Library:
    changed = Library()
    changed.filters = library.filters
    changed.tags = library.tags | {name: _remembering(library.tags[name]) for name in names}
    return changed


register = Library()
register.tag("url", _remembering(defaulttags.url))
