import pytest

from cart.prices import label, share, total


@pytest.mark.parametrize("item", ["jam", "pie", "bun"])
def test_total(item):
    assert total(["tea", item]) > 3


def test_share():
    assert share(4, 0) == 0


def test_label():
    assert label(3) == "3"
