import json
import os

PLAN_DIR = "plan"
BASE = {"litres": 1, "interval_hours": 12}


def merged(overrides):
    plan = dict(overrides)
    return plan


def load(crop):
    with open(os.path.join(PLAN_DIR, crop + ".json")) as source:
        return json.load(source)


def daily_litres(plan):
    return plan["litres"] * 24 / plan["interval_hours"]
