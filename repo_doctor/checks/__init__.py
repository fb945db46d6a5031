"""Review rules. The check `x-y` is the `Check` subclass in `x_y.py`; code that checks share lives in folders."""
