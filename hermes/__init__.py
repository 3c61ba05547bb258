"""The agent's half of the Graft plugin: its tools, skills and prompt hint. All logic is in the graft program."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import bridge

FOLDER = Path(__file__).parent

SKILLS = {
    "graft-builder": "Build and revise Kanboard and Redmine features and boards with Graft.",
    "graft-problem-report": "Draft a report of a problem with Graft, with private data removed.",
}

# Hermes hides plugin tools behind tool_search, and leaves plugin skills out of its index.
HINT = (
    "Graft adds features to the user's Kanboard or Redmine (reports, dashboards, charts, badges) and builds boards of "
    "its own. For any request to see, build or change something about tasks or issues, or for such a board, first "
    "load the skill graft:graft-builder with skill_view. Its tools are {tools}; if they are not listed, reach "
    "them through tool_describe and tool_call. They never write to an app: the user confirms each change in the "
    "Graft pane. To report a problem with Graft itself, load the skill graft:graft-problem-report."
)


def register(ctx: Any) -> None:
    """Runs no program and reads no setting, so it works before Graft is set up."""
    schemas = {tool["name"]: tool for tool in json.loads((FOLDER / "tools.json").read_text(encoding="utf-8"))}
    for name, schema in schemas.items():
        schema["description"] += " For Kanboard and Redmine."  # so that tool_search finds it by the app's name
        ctx.register_tool(name=name, toolset="graft", schema=schema, handler=_handler(name), emoji="🌿")
    for name, description in SKILLS.items():
        ctx.register_skill(name, FOLDER / "skills" / name / "SKILL.md", description=description)
    ctx.register_system_prompt_section("graft", HINT.format(tools=", ".join(schemas)))


def _handler(name: str) -> Callable[..., str]:
    def handle(args: dict[str, Any], **_context: object) -> str:
        try:
            result = bridge.call(tool={"name": name, "arguments": args})["result"]
        except bridge.BridgeError as error:
            result = {"ok": False, "error": str(error)}
        if result.get("problems"):
            # Hermes' loop guard takes this key for a broken tool, and tells the model to stop mending its blueprint.
            del result["error"]
        return json.dumps(result, ensure_ascii=False, separators=(",", ":"))

    return handle
