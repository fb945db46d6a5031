import sys
from datetime import datetime

from clinic import billing, patients, reminders, reports, schedule, triage, visits


def report():
    log = visits.VisitLog()
    visit = visits.Visit(1, 25)
    visit.finish()
    log.record(visit)
    return reports.average_length(log)


COMMANDS = {
    "remind": lambda: reminders.send_all(patients.everyone()),
    "slots": schedule.slots_per_day,
    "report": report,
    "export": patients.export_names,
    "bill": lambda: billing.invoice(["consultation"], weekend=True),
    "book": lambda: schedule.book(datetime(2025, 3, 3, 10)),
    "triage": lambda: triage.queue_for(39.4),
}

print(COMMANDS[sys.argv[1]]())
