import sys
from decimal import Decimal

from payouts import accounts, batching, fees, hooks, signing
from payouts.options import Options
from payouts.rates import Rates
from payouts.transfers import Transfer


def main(command):
    rates = Rates()
    rates.publish("GBP", "EUR", 1.17)
    transfer = Transfer(Options())
    transfer.approve()
    if command == "batch":
        return batching.pair_up(["a", "b", "c", "d"])
    if command == "rate":
        return rates.convert(10, "GBP", "EUR")
    if command == "fee":
        return fees.net(Decimal("80"), "standard")
    if command == "hook":
        return hooks.fire("paid")
    if command == "iban":
        return accounts.country_of("GB00TEST0000")
    if command == "sign":
        return signing.sign({"id": 1})
    if command == "retry":
        return transfer.attempts()
    return transfer.send()


print(main(sys.argv[1]))
