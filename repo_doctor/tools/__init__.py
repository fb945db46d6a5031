"""What a plan may do. The tool named `x` is the `Tool` subclass in `x.py`, imported when first used."""
