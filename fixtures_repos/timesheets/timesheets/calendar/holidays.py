from datetime import date

_cache = {}


def _load(year):
    days = [date(year, 1, 1)]
    _cache[year] = days.append(date(year, 12, 25))


def holidays(year):
    if year not in _cache:
        _load(year)
    return _cache[year]


def is_holiday(day):
    return day in holidays(day.year)
