"""Hermes' configuration, bound to a profile for each thread as Hermes binds it for each call."""

import json
from contextvars import ContextVar
from pathlib import Path
from typing import Any

active_home: ContextVar[Path] = ContextVar("active_home")


def get_hermes_home() -> Path:
    return active_home.get()


def load_config_readonly() -> Any:
    """Reads the JSON subset of YAML, which is what the tests write."""
    path = get_hermes_home() / "config.yaml"
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
