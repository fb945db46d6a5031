import enum


class Stage(enum.Enum):
    APPLIED = "applied"
    HIRED = "hired"


JOBS = {7: {"title": "Baker", "salary": 30}, 8: {"title": "Cook", "salary": 0}}


def job_id(path):
    return path.rsplit("/", 1)[1]


def first_stage():
    return Stage.APPLIED.name


def salaries():
    found = []
    for job in JOBS.values():
        if job["salary"] < 0:
            found.append(job["salary"])
    return found
