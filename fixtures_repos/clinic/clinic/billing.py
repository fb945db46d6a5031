FEES = {"consultation": 45.0, "bloods": 20.5}


def subtotal(items):
    total = sum(FEES[item] for item in items)
    return f"{total:.2f}"


def with_surcharge(amount, surcharge):
    return amount + surcharge


def invoice(items, weekend):
    due = subtotal(items)
    return with_surcharge(due, 15 if weekend else 0)
