"""Standings as a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from django.http import HttpResponse

# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|ember|ober)?"
_NOT_TEXT = re.compile(
    r"[=+\-@＝＋－＠'#]"
    r"|[\W\d]*\d[\W\d]*([eE][+-]?\d+|[ap]m)?$"
    rf"|(?=.*\d)[\W\d]*{_MONTH}[\W\d]*([ap]m)?$"
    r"|(true|false)$",
    re.IGNORECASE,
)


def as_text(name: str) -> str:
    return f"'{name}" if _NOT_TEXT.match(name) else name


def csv_response(code: str, columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> HttpResponse:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    cells = ((row[column] for column in columns) for row in rows)
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in cells)
    # Excel reads UTF-8 only after a byte order mark, which other programs trip over.
    body = text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")
    return download(body, "text/csv; charset=utf-8", f"standings-{code}.csv")


def download(body: bytes, content_type: str, filename: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{filename}"', "Cache-Control": "no-store"}
    return HttpResponse(body, content_type=content_type, headers=headers)
