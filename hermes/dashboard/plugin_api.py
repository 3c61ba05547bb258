"""The routes of Desktop's pane and the dashboard's tab, mounted at /api/plugins/graft behind Hermes' own sign-in."""

import runpy
from pathlib import Path
from typing import Any

from fastapi import APIRouter, Request

# Hermes loads this file on its own, outside the plugin's package.
bridge = runpy.run_path(str(Path(__file__).parent.parent / "bridge.py"))

router = APIRouter()


@router.post("/owner")
def owner(request: Request, body: dict[str, Any], profile: str = "") -> dict[str, Any]:
    """Takes a request of the owner's protocol. This is the only way to confirm a review."""
    return _relay(request, profile, owner=body)


@router.post("/page")
def page(request: Request, body: dict[str, Any], profile: str = "") -> dict[str, Any]:
    """Takes what an app's page asked for, which is untrusted. The overview spares the pane a process of its own."""
    app = body.pop("in_app", "")
    return _relay(request, profile, app=app, page=body, owner={"op": "overview"})


@router.post("/chat")
def chat(request: Request, body: dict[str, Any], profile: str = "") -> dict[str, Any]:
    """Takes what a view in the chat asked for, which has no more authority than a page."""
    return _relay(request, profile, chat=body)


@router.post("/check")
def check(request: Request, profile: str = "") -> dict[str, Any]:
    """Tries the account once, as `graft doctor` does, even after a refusal."""
    return _relay(request, profile, check=True, owner={"op": "overview"})


@router.post("/tick")
def tick(request: Request, profile: str = "") -> dict[str, Any]:
    """Runs the watches once, as `graft tick` does."""
    return _relay(request, profile, tick=True)


@router.get("/renderer")
def renderer(request: Request, profile: str = "") -> dict[str, Any]:
    """Gives the script that draws features in the main app's pages."""
    return _relay(request, profile, renderer=True)


@router.post("/renderer")
def app_renderer(request: Request, body: dict[str, Any], profile: str = "") -> dict[str, Any]:
    """Gives that script for the app that the body names."""
    return _relay(request, profile, app=body.get("app", ""), renderer=True)


@router.get("/board")
def board(request: Request, profile: str = "") -> dict[str, Any]:
    """Gives the document that draws Graft's own board."""
    return _relay(request, profile, board=True)


@router.get("/chat-document")
def chat_document(request: Request, profile: str = "") -> dict[str, Any]:
    """Gives the document that draws a result of graft_show."""
    return _relay(request, profile, chat_document=True)


@router.get("/tab")
def tab(request: Request, profile: str = "") -> dict[str, Any]:
    """Gives the script that draws the dashboard's tab."""
    return _relay(request, profile, tab=True)


def _relay(request: Request, profile: str, **parts: object) -> dict[str, Any]:
    # An older Hermes that serves several profiles from one process binds none of them for a plugin's route.
    if profile not in ("", "current", bridge["profile_name"]()):
        return {"error": f"This Hermes cannot serve the Graft pane for the profile {profile}. Update Hermes."}
    if user := _user(request):
        # A sign-in is a cookie, which a neighbouring site's page can have sent along, though never with this type.
        if request.method == "POST" and not request.headers.get("content-type", "").startswith("application/json"):
            return {"error": "A request to Graft must be of the type application/json."}
        parts["user"] = user
    try:
        reply: dict[str, Any] = bridge["call"](**parts)
    except bridge["BridgeError"] as error:
        return {"error": str(error)}
    return reply


def _user(request: Request) -> str:
    """Names whom Hermes' sign-in has verified, and nobody where Hermes has none. Graft decides what they may do."""
    session = getattr(request.state, "session", None)
    if session is not None and session.user_id:
        return f"{session.provider}:{session.user_id}"
    return "unknown" if session is not None or getattr(request.app.state, "auth_required", False) else ""
