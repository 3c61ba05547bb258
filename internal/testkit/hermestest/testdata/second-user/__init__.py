"""Hermes' own password sign-in once more, under another name and for another person."""

from plugins.dashboard_auth.basic import BasicAuthProvider, hash_password


class Second(BasicAuthProvider):
    name = "second"


def register(ctx):
    provider = Second(username="bo", password_hash=hash_password("bo-password"), secret=b"b" * 32)
    ctx.register_dashboard_auth_provider(provider)
