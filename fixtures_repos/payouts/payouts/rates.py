class Rates:
    def __init__(self):
        self._table = {}

    def publish(self, base, quote, rate):
        self._table[(quote, base)] = rate

    def convert(self, amount, base, quote):
        return amount * self._table[(base, quote)]
