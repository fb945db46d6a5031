class Zone:
    def __init__(self, name, valves):
        self.name = name
        self.valves = valves.sort(key=str.lower)

    def open_all(self):
        for valve in self.valves:
            print("open", valve)


class Zones:
    def __init__(self):
        self.by_name = {"north": 0, "south": 3, "east": 0}

    def retire(self, name):
        self.by_name.pop(name)

    def idle(self):
        for name, plants in self.by_name.items():
            if not plants:
                yield name
