"""The routes of the Graft pane, mounted at /api/plugins/graft behind Hermes' own authentication."""

import runpy
from pathlib import Path
from typing import Any

from fastapi import APIRouter

# Hermes loads this file on its own, outside the plugin's package.
bridge = runpy.run_path(str(Path(__file__).parent.parent / "bridge.py"))

router = APIRouter()


@router.post("/owner")
def owner(request: dict[str, Any], profile: str = "") -> dict[str, Any]:
    """Takes a request of the owner's protocol. This is the only way to confirm a review."""
    return _relay(profile, owner=request)


@router.post("/page")
def page(request: dict[str, Any], profile: str = "") -> dict[str, Any]:
    """Takes what Kanboard's page asked for, which is untrusted. The overview spares the pane a process of its own."""
    return _relay(profile, page=request, owner={"op": "overview"})


@router.post("/chat")
def chat(request: dict[str, Any], profile: str = "") -> dict[str, Any]:
    """Takes what a view in the chat asked for, which has no more authority than a page."""
    return _relay(profile, chat=request)


@router.post("/check")
def check(profile: str = "") -> dict[str, Any]:
    """Tries the account once, as `graft doctor` does, even after a refusal."""
    return _relay(profile, check=True, owner={"op": "overview"})


@router.get("/renderer")
def renderer(profile: str = "") -> dict[str, Any]:
    """Gives the script that draws features in Kanboard's page."""
    return _relay(profile, renderer=True)


@router.get("/board")
def board(profile: str = "") -> dict[str, Any]:
    """Gives the document that draws Graft's own board."""
    return _relay(profile, board=True)


@router.get("/chat-document")
def chat_document(profile: str = "") -> dict[str, Any]:
    """Gives the document that draws a result of graft_show."""
    return _relay(profile, chat_document=True)


def _relay(profile: str, **parts: object) -> dict[str, Any]:
    # An older Hermes that serves several profiles from one process binds none of them for a plugin's route.
    if profile not in ("", "current", bridge["profile_name"]()):
        return {"error": f"This Hermes cannot serve the Graft pane for the profile {profile}. Update Hermes."}
    try:
        reply: dict[str, Any] = bridge["call"](**parts)
    except bridge["BridgeError"] as error:
        return {"error": str(error)}
    return reply
