"""Runs one `graft bridge` process for each call. Both Python halves of the plugin use this file."""

import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from agent.secret_scope import get_secret
from hermes_cli.config import get_hermes_home, load_config_readonly

PROTOCOL_VERSION = 1
# Longer than Graft's own deadline and a write in flight, shorter than the pane's.
TIMEOUT_SECONDS = 180

# What a program needs to find its certificates, proxy, language and time zone. No key of Hermes' is passed on.
INHERITED = (
    *("HOME", "USERPROFILE", "SYSTEMROOT", "TMPDIR", "TEMP", "TZ", "LANG", "SSL_CERT_FILE", "SSL_CERT_DIR"),
    *("HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"),
)


class BridgeError(Exception):
    """Graft gave no answer, or refused the request. The message says what to do."""


def call(**parts: object) -> dict[str, Any]:
    """Sends one request for the active profile. One process may serve several, so nothing is kept between calls."""
    settings = _settings()
    request = {
        "version": PROTOCOL_VERSION,
        "profile": str(get_hermes_home()),
        "settings": settings,
        "token": get_secret("GRAFT_KANBOARD_TOKEN") or "",
        **parts,
    }
    # Left out when unset, since an older graft program refuses a key that it does not know.
    if reader_token := get_secret("GRAFT_KANBOARD_READER_TOKEN"):
        request["reader_token"] = reader_token
    if redmine_token := get_secret("GRAFT_REDMINE_TOKEN"):
        request["tokens"] = {"GRAFT_REDMINE_TOKEN": redmine_token}
    reply = _run(_binary(settings.get("graft_binary")), request)
    if reply.get("error"):
        raise BridgeError(reply["error"])
    return reply


def profile_name() -> str:
    """Names the profile that call would use."""
    home = Path(get_hermes_home())
    return home.name if home.parent.name == "profiles" else "default"


def _settings() -> dict[str, str]:
    section = load_config_readonly()
    for key in ("plugins", "entries", "graft", "settings"):
        section = (section or {}).get(key)
    return {key: _text(value) for key, value in (section or {}).items() if value is not None}


def _text(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _binary(configured: str | None) -> str:
    # A Desktop started from the Dock lacks the last two on its PATH.
    folders = [*os.get_exec_path(), str(Path.home() / ".local/bin"), str(Path.home() / "go/bin")]
    name = configured or "graft"
    found = shutil.which(os.path.expanduser(name), path=os.pathsep.join(folders))
    if found is None:
        raise BridgeError(
            f"The graft program was not found (looked for {name!r}). Install it on the machine that runs Hermes "
            "with `go install ./cmd/graft` in Graft's source folder, or give its path in the Graft plugin's "
            "setting graft_binary."
        )
    return found


def _run(binary: str, request: dict[str, object]) -> dict[str, Any]:
    try:
        done = subprocess.run(
            [binary, "bridge"],
            input=json.dumps(request).encode(),
            capture_output=True,
            env={name: value for name in INHERITED if (value := os.getenv(name))},
            timeout=TIMEOUT_SECONDS,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise BridgeError(
            f"Graft did not answer in {TIMEOUT_SECONDS} seconds. If a change was being applied, its review shows "
            "what became of it."
        ) from None
    except OSError as error:
        raise BridgeError(f"{binary} could not be started: {error.strerror}. Check the setting graft_binary.") from None
    try:
        reply = json.loads(done.stdout)
    except ValueError:
        reply = None
    if not isinstance(reply, dict) or "version" not in reply:
        said = done.stderr.decode(errors="replace").strip()[:300]
        raise BridgeError(f"{binary} did not answer as Graft does. Check the setting graft_binary. {said}".strip())
    return reply
