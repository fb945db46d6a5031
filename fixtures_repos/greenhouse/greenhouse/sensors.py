from greenhouse import clock


def decode(packet):
    name, value, unit = packet.split()
    return name, float(value), unit


def latest(packets):
    values = {}
    for packet in packets:
        name, value = decode(packet)
        values[name] = value
    return values


def is_stale(last_seen):
    age = clock.now() - clock.parse(last_seen)
    return age.total_seconds() > 600
