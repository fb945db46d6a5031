import re

IBAN = re.compile(r"(?P<country>[a-z]{2})(?P<check>\d{2})")


def country_of(iban):
    match = IBAN.match(iban)
    return match.group("country")
