"""Deal numbers as people type them."""

import re
import unicodedata

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from games.rules import MAX_DEAL

_GROUPED = r"[0-9]{1,3}(?:,[0-9]{3})+"
_LABEL = r"(?i:(?:game|deal)?\s*(?:number|n[orº°]\.?|№)?\s*[#\uff03:]?)"
# Plain, in thousands with one kind of separator, or grouped as in India.
_NUMBER = r"\d+|\d{1,3}(?P<mark>[,.'’_٬\uff0c])\d{3}(?:(?P=mark)\d{3})*|\d{1,2}(?:,\d\d)+,\d{3}"
_LONGEST_TEXT = 100


def parse_number(text: str) -> int:
    """Read `617`, `Game #617`, `No. 617` or `2,147,483,647`, in the digits of any script."""
    if len(text) <= _LONGEST_TEXT:
        visible = "".join(each for each in text if not each.isspace() and unicodedata.category(each) != "Cf")
        if found := re.fullmatch(rf"{_LABEL}(?P<number>{_NUMBER})", visible):
            number = int(re.sub(r"\D", "", found["number"]))
            if 1 <= number <= MAX_DEAL:
                return number
    message = _("%(typed)s is not a deal number. A deal number is from 1 to %(most)s.")
    raise ValueError(message % {"typed": repr(text[:40]), "most": number_format(MAX_DEAL, force_grouping=True)})


def parse_ranges(text: str) -> list[range]:
    """Read numbers and ranges, such as `1-10, 617 900`."""
    if doubtful := re.search(rf"(?<![0-9]){_GROUPED}(?![0-9])", text):
        found = doubtful[0][:40]
        raise ValueError(
            f"{found} could be one deal or several. Write {found.replace(',', '')} or {found.replace(',', ' ')}."
        )
    ranges = []
    text = re.sub(rf"^{_LABEL}\s*(?=\d)", "", " ".join(text.split()))
    for item in re.sub(r" ?(?:-|–|\.\.) ?", "-", " ".join(text.replace(",", " ").split())).split():
        first, _, last = item.partition("-") if re.fullmatch(r"[^-]+-[^-]+", item) else (item, "", item)
        ranges.append(range(parse_number(first), parse_number(last) + 1))
        if not ranges[-1]:
            raise ValueError(f"The range {item} runs backwards. Write {last}-{first}.")
    if not ranges:
        raise ValueError("Give a deal number, such as 617, or a range, such as 1-100.")
    return ranges
