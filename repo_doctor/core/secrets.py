"""Recognises credentials in text, and hides them."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from repo_doctor.core.evidence import CUT

REDACTED = "[redacted]"
LONGEST_SECRET = 4000


class Secret(NamedTuple):
    what: str
    """With its article: "an AWS access key"."""
    start: int
    end: int
    certain: bool
    """Its issuer gives it a form that nothing else has."""


def _is_random(value: str) -> bool:
    """Names and words keep to one kind of character for long; generated text keeps switching."""
    kinds = ["9" if char.isdigit() else "A" if char.isupper() else "a" for char in value if char.isalnum()]
    pairs = list(map("".join, pairwise(kinds)))
    switches = sum(pair[0] != pair[1] and pair != "Aa" for pair in pairs)
    return "9" in kinds and len(set(value)) >= 8 and switches >= 0.2 * len(kinds)


def _is_base64(value: str) -> bool:
    """A long name has few capitals in a row, and few lone small letters."""
    unlike_words = len(re.findall(r"(?=[A-Z]{2}|[^a-z][a-z][^a-z])", value))
    is_mixed = not value.isupper() and not value.islower() and bool(re.search("[G-Zg-z]", value))
    return is_mixed and unlike_words >= 0.11 * len(value)


def _is_password(value: str) -> bool:
    return not re.search(r"[{}<>$%*\[\]]|^(?:pass(?:word|wd)?|pwd?|secret)$", value, re.IGNORECASE)


class _Rule(NamedTuple):
    what: str
    hints: tuple[str, ...]
    """One of these is in the lower-cased text, or the pattern is never compiled."""
    pattern: str
    """Its last group, if it has any, is the secret."""
    certain: bool = True
    accepts: Callable[[str], bool] = bool


_KEY_EDGE = r"-----{} [A-Z ]{{0,20}}PRIVATE KEY(?: BLOCK)?-----"
_NAMES = ("secret", "token", "passw", "api_key", "apikey", "api-key", "access_key", "private_key", "credential")
_NAMED = rf"(?i:{'|'.join(_NAMES)})\w{{0,30}}"
_RULES = (
    _Rule(
        "a private key",
        ("private key",),
        _KEY_EDGE.format("BEGIN") + r"((?:[\s\"'+,>#]|\\[rn]|[\w-]{1,20}: [^\n]{1,80}\n){0,40}+"
        r"[A-Za-z0-9+/]{40}[\w\s+/=\\\"',>#]*+)",
    ),
    _Rule("an AWS access key", ("akia", "asia"), r"\bA[KS]IA[A-Z2-7]{16}\b"),
    _Rule("a GitHub token", ("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), r"\bgh[pousr]_[A-Za-z0-9]{36,255}"),
    _Rule("a GitHub token", ("github_pat_",), r"\bgithub_pat_\w{60,255}"),
    _Rule("a GitLab token", ("glpat-",), r"\bglpat-[\w.-]{20,255}"),
    _Rule("an Anthropic key", ("sk-ant-",), r"\bsk-ant-[\w-]{20,255}"),
    _Rule("an OpenAI key", ("sk-",), r"\bsk-(?:(?:proj|svcacct|admin)-[\w-]{40,255}|[A-Za-z0-9]{48}\b)"),
    _Rule("a Stripe key", ("k_live_",), r"\b[sr]k_live_[A-Za-z0-9]{20,255}"),
    _Rule("a Slack token", ("xox",), r"\bxox[abeprs]-\d[\w-]{20,255}"),
    _Rule("a Slack webhook", ("hooks.slack.com",), r"hooks\.slack\.com/services/(T\w{6,15}/B\w{6,15}/\w{20,40})"),
    _Rule("an npm token", ("npm_",), r"\bnpm_[A-Za-z0-9]{36}\b"),
    _Rule("a PyPI token", ("pypi-ag",), r"\bpypi-Ag[\w-]{50,1000}"),
    _Rule("a Hugging Face token", ("hf_",), r"\bhf_[A-Za-z]{34}\b"),
    _Rule("a SendGrid key", ("sg.",), r"\bSG\.[\w-]{22}\.[\w-]{43}"),
    _Rule("an Azure storage key", ("accountkey=",), r"AccountKey=([A-Za-z0-9+/]{86}==)", False),
    _Rule("a Google API key", ("aiza",), r"\bAIza[\w-]{35}", False),  # Many are meant to be public.
    _Rule("a signed token", ("eyj",), r"(?<![\w-])eyJ[\w-]{10,2000}+\.eyJ[\w-]{10,8000}+\.[\w-]{20,2000}", False),
    _Rule("a password", ("://",), r"://[^\s:/@\"'`]{0,100}+:([^\s/@\"'`]{3,200}+)@[\w\[]", False, _is_password),
    _Rule("a credential", ("bearer ", "basic "), r"\b(?:Bearer|Basic) ([\w+/.~=-]{16,2000})", False, _is_random),
    _Rule(
        "a credential",
        _NAMES,
        _NAMED + r"[\"'\]]{0,2}(?:: ?\w{1,10})? {0,20}(?::=|=>|[:=]) {0,20}b?[\"']([^\s\"']{12,500}+)[\"']",
        False,
        _is_random,
    ),
    _Rule("a credential", _NAMES, _NAMED + r"(?:=|: )([\w+/=-]{12,500}+)(?![.(\[])", False, _is_random),
)
# The body of a key is wrapped at 64 to 76 characters, and one of its lines may be quoted alone.
_KEY_LINE = (
    r"(?m)(?<![\w/])(?:[A-Za-z0-9+/]{60,77}+={0,2}|^[ \t]{0,40}[A-Za-z0-9+/]{18,59}+={1,2})(?=(?:\\n)?[\"',+ \\]{0,4}$)"
)
_SHORTEST = 12


def find_secrets(text: str) -> Iterator[Secret]:
    """Those of the surest forms first. Two may overlap."""
    lowered = text.lower()
    for rule in _RULES:
        if any(hint in lowered for hint in rule.hints):
            for match in re.finditer(rule.pattern, text):
                group = match.lastindex or 0
                if rule.accepts(match[group]):
                    yield Secret(rule.what, *match.span(group), rule.certain)


def redact(text: str) -> str:
    """The text with `[redacted]` for each secret, on as many lines as before."""
    if len(text) < _SHORTEST:
        return text
    spans = [(secret.start, secret.end) for secret in find_secrets(text)]
    spans += [line.span() for line in re.finditer(_KEY_LINE, text) if _is_base64(line[0])]
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], re.sub(r"\S(?:[^\n]*\S)?", REDACTED, text[max(start, done) : end])]
            done = end
    return "".join([*pieces, text[done:]])


def clipped(text: str, most: int) -> str:
    """The start of a long text. Secrets go first, since one that is cut in half is no longer recognised."""
    if len(text) <= most:
        return text
    head = redact(text[: most + LONGEST_SECRET])
    straddling = head.find(REDACTED, max(most - len(REDACTED) + 1, 0), most + len(REDACTED) - 1)
    return head[: most if straddling < 0 else straddling + len(REDACTED)] + CUT


_SECRET_FILE = (
    r"(?:^|/)(?:\.env(?:\.[\w.-]+)?|[\w.-]+\.env|\.envrc|[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.htpasswd|\.git-credentials"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|credentials(?:\.json)?|secrets?\.(?:json|ya?ml|toml)|\.docker/config\.json|kubeconfig)$"
    r"|\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars|tfstate)$"
)


def is_secret_file(path: str) -> bool:
    """Whether a file of this name exists to hold credentials. Templates such as `.env.example` do not."""
    name = path.lower()
    return bool(re.search(_SECRET_FILE, name)) and not name.endswith((".example", ".sample", ".template", ".dist"))
