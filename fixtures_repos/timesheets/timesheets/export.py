import csv
import io

COLUMNS = ["project", "hour"]


def to_csv(rows):
    out = io.StringIO()
    writer = csv.DictWriter(out, COLUMNS)
    writer.writerows(rows)
    return out.getvalue()
