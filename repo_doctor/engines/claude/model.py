"""A prompt in, a validated reply out. All that leaves the machine passes through `Model.ask`."""

import json
import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import ValidationError

from repo_doctor.core.errors import InputError
from repo_doctor.core.events import Observer
from repo_doctor.core.request import Request
from repo_doctor.core.secrets import redact
from repo_doctor.engines.claude.failure import ModelFailure, Rehearsed
from repo_doctor.engines.claude.meter import Meter, Tokens, estimated_tokens
from repo_doctor.engines.claude.roles import Prompt, Reply, Role

if TYPE_CHECKING:
    from repo_doctor.engines.claude.client import Client


class Model:
    def __init__(self, name: str, request: Request, observer: Observer) -> None:
        self.name = name
        self.meter = Meter(name, request.limits, request.options.max_cost)
        self._dry_run = request.options.dry_run
        self._silence = _chosen_timeout() or request.limits.model_silence
        self._reply_tokens = request.limits.reply_tokens
        self._observer = observer

    def ask(self, role: Role[Reply], pages: Sequence[str], reused: int = 0) -> Reply:
        """Each call stands alone. The first `reused` pages will be sent again, so they are cached.

        Raises `ModelFailure`.
        """
        try:
            return _parsed(role, self._send(role, pages, reused))
        except ValueError as error:
            complaint = f"Your last reply could not be used: {error}. Reply with the JSON object alone."
        try:
            return _parsed(role, self._send(role, [*pages, complaint], reused))
        except ValueError as error:
            raise ModelFailure(f"the {role.name}'s reply could not be used, twice: {error}") from error

    def _send(self, role: Role[Reply], pages: Sequence[str], reused: int) -> str:
        max_tokens = min(role.max_tokens, self._reply_tokens)
        prompt = Prompt(role, role.system(), tuple(map(_fit_to_send, pages)), reused, max_tokens)
        text = "\n\n".join((prompt.system, *prompt.pages))
        schema = json.dumps(role.reply.model_json_schema())
        most = Tokens(cache_written=estimated_tokens(text + schema), output=max_tokens)
        if self._dry_run:
            self._observer.notice(f"{text}\n\n{self._quote(role, most)}")
            raise Rehearsed
        self.meter.allow(most)
        if not self.meter.usage.model_calls:
            self._observer.notice(
                f"Asking {self._where()}; {self._limit()}. --offline keeps everything on this machine."
            )
        return self._client.send(prompt)

    @cached_property
    def _client(self) -> "Client":
        from repo_doctor.engines.claude.client import Client

        return Client(self.name, self._silence, self.meter)

    def _quote(self, role: Role[Reply], most: Tokens) -> str:
        sending, longest = self.meter.dollars(most._replace(output=0)), self.meter.dollars(most)
        price = f", ${sending:.4f} to send and at most ${longest:.4f} with its reply" if self.meter.price else ""
        return (
            f"Nothing was sent. The {role.name}'s prompt above would go first to {self._where()}: "
            f"about {most.cache_written:,} tokens{price}. For the whole run, {self._limit()}."
        )

    def _where(self) -> str:
        if self.name.startswith(("bedrock/", "vertex/")) or not (address := os.environ.get("ANTHROPIC_BASE_URL")):
            return self.name
        try:
            return f"{self.name} at {urlsplit(address).netloc.rpartition('@')[2]}"
        except ValueError:
            return self.name

    def _limit(self) -> str:
        if self.meter.price:
            return f"the cost limit is ${self.meter.most_dollars:.2f}"
        return "its price is not known, so only the token limit applies"


def _fit_to_send(page: str) -> str:
    """File names may hold bytes that are not UTF-8, which no request can carry."""
    return redact(page).encode(errors="replace").decode()


def _parsed(role: Role[Reply], text: str) -> Reply:
    """Servers that ignore the schema let a model wrap its JSON in prose. Errors never quote the reply."""
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON") from None
    try:
        return role.reply.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"it does not fit the form ({'.'.join(map(str, first['loc']))}: {first['msg']})") from None


def _chosen_timeout() -> float | None:
    if not (written := os.environ.get("REPO_DOCTOR_MODEL_TIMEOUT")):
        return None
    if not written.replace(".", "", 1).isdecimal() or not float(written):
        raise InputError("REPO_DOCTOR_MODEL_TIMEOUT must be a number of seconds.")
    return float(written)
