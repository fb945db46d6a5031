def new_contract(name):
    return {"name": name, "weekly_hours": 40}


def amend(contract, form):
    contract.update(weekly_hours=form["hours"])
    return contract


def overtime(contract, worked):
    return max(0, worked - contract["weekly_hours"])
