"""Installs and removes the pre-commit hook. A hook that is already there keeps working."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from repo_doctor.core.errors import InputError
from repo_doctor.repo.git import Git

_BLOCK = re.compile(rb"(?ms)^# >>> repo-doctor >>>\n.*?^# <<< repo-doctor <<<\n")
_SHELL = re.compile(rb"#![^\n]*\b(?:ba|da|k|z)?sh\b[^\r\n]*\n")
_KEPT = "pre-commit.before-repo-doctor"
_OWN_SCRIPT = f'#!/bin/sh\nkept="$(dirname "$0")/{_KEPT}"\nif [ -x "$kept" ]; then exec "$kept" "$@"; fi\n'.encode()


def install_hook(git: Git, arguments: Sequence[str]) -> Path:
    """A shell script may depend on its own name, so it gets a few lines at its top. Others are moved, and called."""
    hook = _hook_file(git)
    script = _BLOCK.sub(b"", hook.read_bytes()) if _is_editable(hook) else b""
    if not _SHELL.match(script):
        if os.path.lexists(hook):
            if os.path.lexists(hook.with_name(_KEPT)):
                raise InputError(f"Both {hook} and {_KEPT} exist; remove one of them first.")
            hook.rename(hook.with_name(_KEPT))
        script = _OWN_SCRIPT
    first_line, _, rest = script.partition(b"\n")
    _replace(hook, b"%b\n%b%b" % (first_line, os.fsencode(_block(arguments)), rest))
    return hook


def uninstall_hook(git: Git) -> Path | None:
    """`None` when it was not installed."""
    hook = _hook_file(git)
    script, found = _BLOCK.subn(b"", hook.read_bytes() if hook.is_file() else b"")
    if not found:
        return None
    if script != _OWN_SCRIPT:
        _replace(hook, script)
    elif os.path.lexists(hook.with_name(_KEPT)):
        hook.with_name(_KEPT).replace(hook)
    else:
        hook.unlink()
    return hook


def _hook_file(git: Git) -> Path:
    asked = git.run("rev-parse", "--git-path", "hooks", "--git-common-dir", "--show-cdup")
    hooks, *own = ((git.folder / line).resolve() for line in os.fsdecode(asked).split("\n")[:3])
    if "core.hookspath" in git.settings and not any(map(hooks.is_relative_to, own)):
        raise InputError(
            f"core.hooksPath names {hooks}, which other repositories may share. "
            "To review commits in all of them, call `repo-doctor hook run` from its pre-commit script."
        )
    return hooks / "pre-commit"


def _is_editable(hook: Path) -> bool:
    """A link's target is not ours to edit, and a hook that is switched off must stay off."""
    return hook.is_file() and not hook.is_symlink() and os.access(hook, os.X_OK)


def _block(arguments: Sequence[str]) -> str:
    """Names this interpreter, since editors commit with another PATH. `-P` keeps the repository off its import path."""
    python, command = shlex.quote(Path(sys.executable).as_posix()), shlex.join(["hook", "run", *arguments])
    return f"""# >>> repo-doctor >>>
if [ -x {python} ]; then
    {python} -P -m repo_doctor {command} || exit $?
elif command -v repo-doctor >/dev/null 2>&1; then
    repo-doctor {command} || exit $?
else
    echo "repo-doctor is not installed, so this commit was not reviewed." >&2
fi
# <<< repo-doctor <<<
"""


def _replace(hook: Path, script: bytes) -> None:
    """In one step, so that a full disk cannot leave half of the user's hook."""
    hook.parent.mkdir(parents=True, exist_ok=True)
    draft = hook.with_name("pre-commit.repo-doctor-draft")
    try:
        draft.write_bytes(script)
        draft.chmod(hook.stat().st_mode if hook.exists() else 0o755)
        draft.replace(hook)
    finally:
        draft.unlink(missing_ok=True)
