"""The default engine: rules over parsed code, with no key and the same answer every time."""
