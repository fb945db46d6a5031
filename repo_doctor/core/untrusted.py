"""Text that nobody has vouched for is kept short and loses its links, through which a reader's browser could leak."""

import re

from repo_doctor.core.evidence import CUT
from repo_doctor.core.secrets import LONGEST_SECRET, redact

_LINK = r"(?i)(?:[a-z]{2,10}:|(?<=\]\())//[^\s\"'`)>”]+|\bwww\.[^\s\"'`)>”]+|\bmailto:\S+"


def links_in(text: str) -> set[str]:
    return set(re.findall(_LINK, text)) if _may_hold_link(text) else set()


def without_links(text: str) -> str:
    return re.sub(_LINK, "[link]", text) if _may_hold_link(text) else text


def shortened(text: str, most: int) -> str:
    """Keeps both ends, where a trace or a report says the most."""
    if len(text) <= most:
        return text
    # Half a secret would not be recognised later.
    head, tail = redact(text[: most // 2 + LONGEST_SECRET]), redact(text[-(most // 2) - LONGEST_SECRET :])
    return f"{head[: most // 2]}{CUT}{tail[-(most // 2) :]}"


def _may_hold_link(text: str) -> bool:
    """Spares most runs the compiling of the pattern."""
    lowered = text.lower()
    return "//" in lowered or "www." in lowered or "mailto:" in lowered
