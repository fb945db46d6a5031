from datetime import datetime


def now():
    return datetime.utcnow()


def parse(stamp):
    return datetime.fromisoformat(stamp)
