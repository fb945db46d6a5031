def mean(values):
    return sum(values) / len(values)


def average_length(log):
    lengths = [visit.minutes for visit in log.finished()]
    return round(mean(lengths), 1)
