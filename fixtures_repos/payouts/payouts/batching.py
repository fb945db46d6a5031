def cut(items, size):
    return items[:size], items[size + 1 :]


def pair_up(transfers):
    head, tail = cut(transfers, 2)
    return [(head[i], tail[i]) for i in range(2)]
