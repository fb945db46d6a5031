from collections import Counter


def entry(project, hours):
    return {
        "project": [project],
        "hours": hours,
    }


def by_project(entries):
    totals = Counter()
    for item in entries:
        totals[item["project"]] += item["hours"]
    return totals
