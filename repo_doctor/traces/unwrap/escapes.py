"""Colour codes, odd line ends and spaces, and HTML."""

import re

_CONTROL = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\)|\(B)"
_PRINTED_COLOUR = r"(?:[␛←�]|\^\[|\\{1,2}(?:x1b|u001[bB]|033|e)|#033)?\[[\d;]{1,30}+m"
_REPLACED = {
    "\r\n": "\n",
    "\r": "\n",
    "\xa0": " ",
    "\u200b": "",
    "\ufeff": "",
    "#012": "\n",  # rsyslog
    "#011": "\t",
}


def plain(text: str) -> str:
    if "\x1b" in text:
        text = re.sub(_CONTROL, "", text)
    if re.search(r"\[[\d;]{1,30}+m", text):
        text = re.sub(_PRINTED_COLOUR, "", text)
    for odd, usual in _REPLACED.items():
        text = text.replace(odd, usual)
    if "<br" in text:
        text = re.sub(r"</?b>", "", re.sub(r"<br ?/?>", "\n", text))
    if re.search(r"&(?:quot|[lg]t|nbsp|#34|#0?39|#x27);", text):
        import html

        text = re.sub(r"&#?\w{2,6};", lambda entity: html.unescape(entity[0]), text).replace("\xa0", " ")
    return text
