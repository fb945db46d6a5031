"""The command named `x` is `command` in `x.py`. These modules import little, since `--help` loads them all."""
