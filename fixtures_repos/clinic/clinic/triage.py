import enum


class Priority(enum.Enum):
    ROUTINE = "routine"
    URGENT = "urgent"


def assess(temperature):
    if temperature >= 39:
        return "Urgent"
    return "routine"


def queue_for(temperature):
    return Priority(assess(temperature)).name
