import logging
import tomllib
from pathlib import Path


def read_settings():
    text = (Path(__file__).parent / "settings.toml").read_text()
    return tomllib.loads(text)["app"]


def configure(settings):
    logging.getLogger(settings["name"]).setLevel(settings["log_level"])
