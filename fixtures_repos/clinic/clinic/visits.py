class Visit:
    def __init__(self, patient, minutes):
        self.patient = patient
        self.minutes = minutes
        self.status = "booked"

    def finish(self):
        self.status = "completed"


class VisitLog:
    def __init__(self):
        self._visits = []

    def record(self, visit):
        self._visits.append(visit)

    def finished(self):
        return [v for v in self._visits if v.status == "complete"]
