import csv


def read_rows(path):
    with open(path, newline="") as handle:
        reader = csv.DictReader(handle)
    return reader


def load_rows(path):
    handle = open(path, newline="")
    try:
        return list(csv.DictReader(handle))
    finally:
        handle.close()
