from decimal import Decimal


def fee_rate(tier):
    if tier == "gold":
        return Decimal("0.005")
    return 0.015


def net(amount, tier):
    return amount - amount * fee_rate(tier)
