class Readings:
    def __init__(self, rows):
        self.rows = rows

    def for_sensor(self, sensor):
        return (r for r in self.rows if r["sensor"] == sensor)


def summary(readings, sensor):
    rows = readings.for_sensor(sensor)
    return {"sensor": sensor, "samples": len(rows)}
