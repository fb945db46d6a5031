def column(day):
    return day.isoweekday()


class Week:
    def __init__(self):
        self.hours = [0] * 7

    def book(self, day, hours):
        self.hours[column(day)] += hours
