"""The one way to git. It turns off every setting through which a repository could make git run a program."""

import os
import subprocess
from functools import cached_property
from pathlib import Path

from repo_doctor.core.errors import InputError, ToolError
from repo_doctor.core.limits import SUBPROCESS_SECONDS
from repo_doctor.repo import process

# What `git rev-parse --local-env-vars` lists: a hook inherits these, and they point at the committing repository.
_REPOSITORY_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        *("ALTERNATE_OBJECT_DIRECTORIES", "COMMON_DIR", "CONFIG", "DIR", "GRAFT_FILE", "IMPLICIT_WORK_TREE"),
        *("INDEX_FILE", "INTERNAL_SUPER_PREFIX", "NO_REPLACE_OBJECTS", "OBJECT_DIRECTORY", "PREFIX"),
        *("REPLACE_REF_BASE", "SHALLOW_FILE", "WORK_TREE", "EXTERNAL_DIFF", "DIFF_OPTS"),
    )
)
_INERT_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",  # A partial clone would otherwise fetch, by whatever command its config names.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "LANGUAGE": "en",
}
_INERT_SETTINGS = {
    "color.ui": "false",
    "core.fsmonitor": "false",
    "core.quotePath": "false",
    "diff.autoRefreshIndex": "false",
    "log.showSignature": "false",
    "submodule.recurse": "false",
}
_PROBE = "repo-doctor.probe"
_NO_DRIVERS = ("--no-ext-diff", "--no-textconv")
_INERT_FLAGS = {
    **dict.fromkeys(("diff", "diff-files", "diff-index", "diff-tree", "log", "show"), _NO_DRIVERS),
    **dict.fromkeys(("blame", "grep"), ("--no-textconv",)),
}


def neutral_environment() -> dict[str, str]:
    """The environment without the variables that tie git to one repository."""
    return {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}


class Git:
    """Git, run in `folder`. Paths are relative to that folder, which may lie below the top of the working tree."""

    def __init__(self, folder: Path, index_file: Path | None = None) -> None:
        self.folder = folder
        self._index_file = index_file

    def start(self, command: str, *arguments: str) -> subprocess.Popen[bytes]:
        argv = ["git", "--no-pager", command, *_INERT_FLAGS.get(command, ()), *arguments]
        return process.start(argv, self.folder, self._environment)

    def attempt(self, *arguments: str, stdin: bytes = b"", seconds: float = SUBPROCESS_SECONDS) -> process.Finished:
        return process.finish(self.start(*arguments), stdin, seconds)

    def run(self, *arguments: str, stdin: bytes = b"", seconds: float = SUBPROCESS_SECONDS) -> bytes:
        return output_of(self.attempt(*arguments, stdin=stdin, seconds=seconds))

    def find_commit(self, revision: str) -> str | None:
        if revision.startswith("-"):
            return None
        found = self.attempt("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
        return found.stdout.decode().strip() if found.status == 0 else None

    def commit(self, revision: str) -> str:
        if found := self.find_commit(revision):
            return found
        raise InputError(f"This repository has no commit named {revision}.")

    @cached_property
    def settings(self) -> dict[str, str]:
        environment = _with_settings(neutral_environment(), {_PROBE: ""})
        listed = process.run(["git", "config", "--list", "-z"], self.folder, env=environment)
        return {name: value for name, _, value in (entry.partition("\n") for entry in fields(listed.stdout))}

    @property
    def takes_settings(self) -> bool:
        """An old git passes over settings in its environment, and would run what the repository's config names."""
        return _PROBE in self.settings

    @cached_property
    def _environment(self) -> dict[str, str]:
        settings = dict(_INERT_SETTINGS)
        for driver in {name.rpartition(".")[0] for name in self.settings if name.startswith("filter.")}:
            settings |= {f"{driver}.{name}": "" for name in ("clean", "smudge", "process")}
            settings[f"{driver}.required"] = "false"
        environment = _with_settings(neutral_environment() | _INERT_ENVIRONMENT, settings)
        if self._index_file:
            environment["GIT_INDEX_FILE"] = str(self._index_file)
        return environment


def _with_settings(environment: dict[str, str], settings: dict[str, str]) -> dict[str, str]:
    inherited = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for number, (name, value) in enumerate(settings.items(), inherited):
        environment |= {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": value}
    return environment | {"GIT_CONFIG_COUNT": str(inherited + len(settings))}


def output_of(finished: process.Finished) -> bytes:
    if finished.status:
        raise ToolError(f"git failed: {finished.complaint.removeprefix('fatal: ')}")
    return finished.stdout


def fields(output: bytes) -> list[str]:
    """Splits the output of a command run with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def literal(path: str) -> str:
    """A pathspec that means this path and no pattern."""
    return f":(literal){path}"
