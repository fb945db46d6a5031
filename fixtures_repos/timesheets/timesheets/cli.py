import sys
from datetime import date

from timesheets import contracts, entries, export, logs, org
from timesheets.calendar import holidays, weeks


def main(command):
    rows = [entries.entry("site", 3)]
    if command == "overtime":
        contract = contracts.amend(contracts.new_contract("e1"), {"hours": "32"})
        print(contracts.overtime(contract, 35))
    elif command == "holidays":
        print(holidays.is_holiday(date(2025, 5, 1)))
    elif command == "approve":
        print(org.request_approval(org.Employee("e1@example.com", 4)))
    elif command == "csv":
        print(export.to_csv(rows))
    elif command == "week":
        weeks.Week().book(date(2025, 6, 1), 4)
    elif command == "group":
        print(entries.by_project(rows))
    elif command == "level":
        logs.configure(logs.read_settings())


if __name__ == "__main__":
    main(sys.argv[1])
