"""Dates as people, spreadsheets and feeds spell them."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum
from functools import partial

from dateutil import parser

# A date without a time must not pass for the middle of the night.
_NOON = time(12)
_SPREADSHEET_EPOCH = datetime.combine(date(1899, 12, 30), time())
_NUMERIC = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-](?:\d{4}|\d{2})(?!\d)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_HALF_DAY = re.compile(r"(上午|凌晨|早上|下午|晚上)\s*([\d:]+)")
_CHINESE = str.maketrans({"年": "-", "月": "-", "日": " ", "号": " ", "號": " ", "：": ":"})
# dateutil reads "UTC+03:00" the POSIX way, as three hours behind; exports mean ahead.
_NAMED_OFFSET = re.compile(r"(?:UTC|GMT)(?=[+-]\d)")
_US_ZONES = {"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def orders_that_fit(value: object) -> set[DateOrder]:
    """How a date like 01/02/2024 could be meant; empty where the order makes no difference."""
    match = _NUMERIC.match(value.strip()) if isinstance(value, str) else None
    if not match or int(match[1]) == int(match[2]):
        return set()
    months = {DateOrder.MONTH_FIRST: match[1], DateOrder.DAY_FIRST: match[2]}
    return {order for order, month in months.items() if int(month) <= 12}


def parse_time(value: object, order: DateOrder | None = None) -> datetime | None:
    """The time, with a zone if one is stated; None if it is no whole date."""
    if isinstance(value, datetime):
        return value
    if isinstance(value, date):
        return datetime.combine(value, _NOON)
    spelled = str(value).strip()[:100]
    for read in _from_number, _from_iso, partial(_from_words, order=order):
        with suppress(ValueError, ArithmeticError):
            parsed = read(spelled)
            # The years 1 and 1970 are how programs spell "unknown".
            return parsed if 1970 < parsed.year < 2200 else None
    return None


def _from_iso(spelled: str) -> datetime:
    parsed = datetime.fromisoformat(spelled)
    return parsed if len(spelled) > 10 else datetime.combine(parsed.date(), _NOON)


def _from_number(spelled: str) -> datetime:
    number = float(spelled.replace(",", ".")) if _NUMBER.fullmatch(spelled) else 0
    if 20_000 < number < 80_000:
        days = number + 0.5 if spelled.isdigit() else number
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(days * 86_400))
    for per_second in (1, 1000):
        if 3e8 < number / per_second < 4e9:
            return datetime.fromtimestamp(number / per_second, UTC)
    raise ValueError


def _from_words(spelled: str, order: DateOrder | None) -> datetime:
    spelled = _NAMED_OFFSET.sub("", spelled.translate(_CHINESE))
    spelled = _HALF_DAY.sub(lambda m: f" {m[2]} {'PM' if m[1] in ('下午', '晚上') else 'AM'}", spelled)
    day_first = order is DateOrder.DAY_FIRST and bool(_NUMERIC.match(spelled))
    unset = datetime.combine(date.min, time())
    parsed = parser.parse(spelled, default=unset, dayfirst=day_first, tzinfos=_offset)
    parsed.utcoffset()  # Raises for an offset of more than a day.
    has_time = ":" in spelled or parsed.time() != time()
    return parsed if has_time else datetime.combine(parsed.date(), _NOON)


def _offset(name: str | None, seconds: int | None) -> int | None:
    return _US_ZONES[name] * 3600 if seconds is None and name in _US_ZONES else seconds
