"""The active profile's secrets."""

from hermes_cli.config import get_hermes_home


def get_secret(name: str) -> str | None:
    path = get_hermes_home() / ".env"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return dict(line.split("=", 1) for line in lines).get(name)
