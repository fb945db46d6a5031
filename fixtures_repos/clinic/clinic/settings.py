import configparser

_parser = configparser.ConfigParser()
_parser.read("settings.ini")


def number(option):
    return _parser.getint("clinic", option)
