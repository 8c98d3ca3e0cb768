"""Deal numbers as people type them."""

import re

from games.rules import MAX_DEAL

_GROUPED = r"[0-9]{1,3}(?:,[0-9]{3})+"


def parse_number(text: str) -> int:
    """Read `617`, `#617` or `2,147,483,647`."""
    digits = text.strip().removeprefix("#")
    if re.fullmatch(rf"[0-9]+|{_GROUPED}", digits) and len(digits) < 20:
        number = int(digits.replace(",", ""))
        if 1 <= number <= MAX_DEAL:
            return number
    raise ValueError(f"{text[:40]!r} is not a deal number. A deal number is from 1 to {MAX_DEAL:,}.")


def parse_ranges(text: str) -> list[range]:
    """Read numbers and ranges, such as `1-10, 617 900`."""
    if doubtful := re.search(rf"(?<![0-9]){_GROUPED}(?![0-9])", text):
        found = doubtful[0][:40]
        raise ValueError(
            f"{found} could be one deal or several. Write {found.replace(',', '')} or {found.replace(',', ' ')}."
        )
    ranges = []
    for item in re.sub(r" ?(?:-|–|\.\.) ?", "-", " ".join(text.replace(",", " ").split())).split():
        first, _, last = item.partition("-") if re.fullmatch(r"[^-]+-[^-]+", item) else (item, "", item)
        ranges.append(range(parse_number(first), parse_number(last) + 1))
        if not ranges[-1]:
            raise ValueError(f"The range {item} runs backwards. Write {last}-{first}.")
    if not ranges:
        raise ValueError("Give a deal number, such as 617, or a range, such as 1-100.")
    return ranges
