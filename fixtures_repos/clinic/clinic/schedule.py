from datetime import timedelta

from clinic import settings


class Slot:
    def __init__(self, start, end):
        if end <= start:
            raise ValueError("a slot must end after it starts")
        self.start, self.end = start, end


def slots_per_day():
    minutes = (settings.number("closes") - settings.number("opens")) * 60
    return minutes // settings.number("slot_minutes")


def span(start, minutes):
    end = start - timedelta(minutes=minutes)
    return start, end


def book(start, minutes=20):
    begins, ends = span(start, minutes)
    return Slot(begins, ends)
