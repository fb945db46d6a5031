"""In a file that exists to hold credentials, every value is one, however much it looks like a word."""

import re
from dataclasses import replace

from repo_doctor.core.report import Finding
from repo_doctor.core.secrets import REDACTED, is_secret_file, redact
from repo_doctor.core.text import is_quoted_from

_BORROWED = r"(?<=“)[^“”]+(?=”)|`([^`]+)`"
_NAME = r"\s*(?:export )?[\"']?[\w.-]{1,60}[\"']? ?[:=] ?(?=[^=])"


def without_credentials(finding: Finding) -> Finding:
    """Such lines keep only the name that they set."""
    secret = "\n".join(lines.quote for lines in finding.evidence if is_secret_file(lines.path))
    if not secret:
        return finding
    evidence = tuple(
        replace(lines, quote=_masked(lines.quote)) if is_secret_file(lines.path) else lines
        for lines in finding.evidence
    )
    harmless = "\n".join(f"{lines.path} {lines.quote}" for lines in evidence)

    def hide(found: re.Match[str]) -> str:
        words = found[1] or found[0]
        is_secret = is_quoted_from(words, secret) and not is_quoted_from(words, harmless)
        return found[0].replace(words, _masked(words)) if is_secret else found[0]

    return replace(finding, text=re.sub(_BORROWED, hide, finding.text), evidence=evidence)


def _masked(text: str) -> str:
    def mask(line: str) -> str:
        name = re.match(_NAME, line)
        return (name[0] if name else "") + REDACTED if line.strip() else line

    return "\n".join(map(mask, redact(text).split("\n")))
