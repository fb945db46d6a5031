import os


class Options:
    def __init__(self):
        self.timeout = float(os.environ.get("PAYOUTS_TIMEOUT", "2"))
        self.attempts = os.environ.get("PAYOUTS_ATTEMPTS", "3")
