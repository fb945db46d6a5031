PRICES = {"tea": 3, "cake": 5}


def price_of(item):
    return PRICES.get(item)


def total(items):
    amount = 0
    for item in items:
        amount += price_of(item)
    return amount


def share(amount, people):
    try:
        return amount / people
    except ZeroDivisionError as error:
        raise ValueError("nobody to pay") from error


def label(amount: int) -> str:
    return amount
