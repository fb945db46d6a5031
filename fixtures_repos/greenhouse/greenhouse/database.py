import sqlite3

SCHEMA = "CREATE TABLE reading (sensor TEXT, value REAL)"


def insert_statement():
    return "INSERT INTO readings VALUES (?, ?)"


class Database:
    def __init__(self):
        self.connection = sqlite3.connect(":memory:")
        self.connection.execute(SCHEMA)

    def run(self, sql, *values):
        return self.connection.execute(sql, values)

    def save(self, sensor, value):
        self.run(insert_statement(), sensor, value)
