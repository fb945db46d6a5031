class Channel:
    def __init__(self):
        self.sent = []

    def send(self, text):
        self.sent.append(self.render(text))


class EmailChannel(Channel):
    def __init__(self, address):
        self.address = address

    def render(self, text):
        return f"To {self.address}: {text}"
