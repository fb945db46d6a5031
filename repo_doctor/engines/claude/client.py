"""The only module that imports the SDK, which takes over a second. Every way a call can fail becomes one clause."""

import importlib.util
import os
import re
from collections.abc import Iterable, Sequence
from typing import Any

import anthropic
from anthropic.types import OutputConfigParam, TextBlockParam

from repo_doctor.core.untrusted import shortened, without_links
from repo_doctor.engines.claude.failure import ModelFailure
from repo_doctor.engines.claude.meter import Meter, Tokens
from repo_doctor.engines.claude.roles import Prompt

_PLATFORM_MODULES = {"bedrock": "boto3", "vertex": "google.auth"}
_TAKES_EFFORT = re.compile(r"claude-[a-z]+-(?:[5-9]|4-[6-9]\b)")
_OVERFLOW = re.compile(r"too long|context (?:size|window|length|limit)", re.IGNORECASE)
_TOO_LONG = "the prompt does not fit the model's context"
_CUT = "the reply was cut off in transit"
_DETAIL_CHARS = 200
_STATUSES = {
    401: "the API key was refused",
    402: "the account has no credit",
    403: "the key may not use this model",
    404: "the server knows no such model",
    413: _TOO_LONG,
    429: "the rate limit was reached",
    529: "the API is overloaded",
}
_STOPS = {
    None: _CUT,
    "refusal": "the model refused",
    "max_tokens": "the reply ran past its token limit",
    "model_context_window_exceeded": _TOO_LONG,
}
_USAGE_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")


class Client:
    def __init__(self, model: str, silence: float, meter: Meter) -> None:
        platform, _, rest = model.partition("/")
        self._platform = platform if platform in _PLATFORM_MODULES else None
        self._model = rest if self._platform else model
        self._silence = silence
        self._meter = meter
        self._sdk: anthropic.Anthropic | anthropic.AnthropicBedrock | anthropic.AnthropicVertex | None = None

    def send(self, prompt: Prompt) -> str:
        """The text of a complete reply. Raises `ModelFailure`."""
        try:
            return self._send(prompt)
        except ModelFailure:
            raise
        except Exception as error:  # Gateways and the platforms' own libraries fail in ways that no type covers.
            raise ModelFailure(self._cause(error)) from error

    def _send(self, prompt: Prompt) -> str:
        self._sdk = self._sdk or self._connect()
        schema = anthropic.transform_schema(prompt.role.reply)
        output: OutputConfigParam = {"format": {"type": "json_schema", "schema": schema}}
        if _TAKES_EFFORT.search(self._model):
            output["effort"] = prompt.role.effort
        self._meter.count_call()
        with self._sdk.messages.create(
            model=self._model,
            max_tokens=prompt.max_tokens,
            system=_blocks([prompt.system], cached=1),
            messages=[{"role": "user", "content": _blocks(prompt.pages, prompt.reused)}],
            output_config=output,
            stream=True,
        ) as events:
            if "event-stream" not in (kind := events.response.headers.get("content-type", "")) and not self._platform:
                raise ModelFailure(f"the server does not speak the Messages API (it sent {_detail(kind or 'no type')})")
            return self._read(events)

    def _connect(self) -> anthropic.Anthropic | anthropic.AnthropicBedrock | anthropic.AnthropicVertex:
        settings: dict[str, Any] = {"timeout": anthropic.Timeout(self._silence, connect=5), "open_telemetry": False}
        if self._platform:
            if not _is_installed(_PLATFORM_MODULES[self._platform]):
                raise ModelFailure(f"repo-doctor was installed without its {self._platform} extra")
            return (anthropic.AnthropicBedrock if self._platform == "bedrock" else anthropic.AnthropicVertex)(
                **settings
            )
        sdk = anthropic.Anthropic(api_key=os.environ.get("ANTHROPIC_API_KEY", "").strip() or None, **settings)
        if sdk.api_key or sdk.auth_token or sdk.credentials:
            return sdk
        if not os.environ.get("ANTHROPIC_BASE_URL"):
            raise ModelFailure("ANTHROPIC_API_KEY is not set")
        return anthropic.Anthropic(api_key="none", **settings)  # A local server wants no key, but the SDK does.

    def _read(self, events: Iterable[Any]) -> str:
        """The SDK's own accumulator takes a stream that ends early for a whole one, and loses what it cost."""
        pieces, stop_reason, counts = [], None, dict.fromkeys(_USAGE_FIELDS, 0)
        try:
            for event in events:
                if event.type == "content_block_delta" and event.delta.type == "text_delta":
                    pieces.append(event.delta.text)
                elif event.type == "message_delta":
                    stop_reason = event.delta.stop_reason
                usage = getattr(event.message if event.type == "message_start" else event, "usage", None)
                counts = {field: getattr(usage, field, None) or count for field, count in counts.items()}
                self._meter.check_time()
        except anthropic.APIConnectionError as error:
            raise ModelFailure(self._cause(error) if isinstance(error, anthropic.APITimeoutError) else _CUT) from error
        finally:
            self._meter.count(Tokens(*map(int, counts.values())))
        if stop_reason != "end_turn":
            raise ModelFailure(_STOPS.get(stop_reason) or f"the reply ended with {_detail(str(stop_reason))}")
        return "".join(pieces)

    def _cause(self, error: Exception) -> str:
        if isinstance(error, anthropic.APITimeoutError):
            return f"it timed out after {self._silence:g} seconds of silence"
        if isinstance(error, anthropic.APIConnectionError):
            return "the server could not be reached"
        if not isinstance(error, anthropic.APIStatusError):
            return f"the call failed ({type(error).__name__}: {_detail(str(error))})"
        body = error.body.get("error") if isinstance(error.body, dict) else None
        said = str(body.get("message")) if isinstance(body, dict) else error.message
        known = _STATUSES.get(error.status_code) or (_TOO_LONG if _OVERFLOW.search(said) else None)
        if known:
            return f"{known} (HTTP {error.status_code})"
        when = "during its reply" if error.status_code == 200 else f"with HTTP {error.status_code}"
        return f"the server failed {when} ({_detail(said)})"


def _blocks(texts: Sequence[str], cached: int) -> list[TextBlockParam]:
    """The first `cached` are marked for the prompt cache."""
    blocks: list[TextBlockParam] = [{"type": "text", "text": text} for text in texts]
    if cached:
        blocks[cached - 1]["cache_control"] = {"type": "ephemeral"}
    return blocks


def _detail(text: str) -> str:
    """Servers echo what they were sent."""
    key = os.environ.get("ANTHROPIC_API_KEY", "").strip()
    text = text.replace(key, "[redacted]") if len(key) >= 8 else text
    return shortened(without_links(" ".join(text.split())), _DETAIL_CHARS)


def _is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:
        return False
