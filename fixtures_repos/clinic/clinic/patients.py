from dataclasses import dataclass

from clinic import storage


@dataclass
class Patient:
    id: int
    name: str
    phone: str


def from_row(row):
    contact = row.get("phone_number")
    return Patient(int(row["id"]), row["name"], contact)


def everyone():
    return [from_row(row) for row in storage.load_rows("data/patients.csv")]


def export_names():
    names = []
    for row in storage.read_rows("data/patients.csv"):
        names.append(row["name"])
    return names
