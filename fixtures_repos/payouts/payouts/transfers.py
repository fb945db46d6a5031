class InvalidTransition(Exception):
    pass


class Transfer:
    def __init__(self, options):
        self.options = options
        self.state = "new"

    def approve(self):
        self.state = "approve"

    def send(self):
        if self.state != "approved":
            raise InvalidTransition("only approved transfers can be sent")
        self.state = "sent"

    def attempts(self):
        return [f"try {n}" for n in range(self.options.attempts)]
