"""The plugin's Python halves, against a fake Hermes and a script in place of the graft program."""

import importlib
import json
import os
import runpy
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

HERE = Path(__file__).resolve().parent
REPOSITORY = HERE.parents[3]
sys.path[:0] = [str(HERE / "fake"), str(REPOSITORY)]
sys.dont_write_bytecode = True

active_home = importlib.import_module("hermes_cli.config").active_home
Request = importlib.import_module("fastapi").Request
plugin = importlib.import_module("hermes")
routes = runpy.run_path(str(REPOSITORY / "hermes/dashboard/plugin_api.py"))["router"].handlers

ECHO = """
import json, os, sys
seen = {"request": json.load(sys.stdin), "arguments": sys.argv[1:], "environment": dict(os.environ)}
print(json.dumps({"version": 1, "result": seen}))
"""


class Context:
    def __init__(self):
        self.tools, self.skills, self.sections = {}, {}, {}

    def register_tool(self, name, toolset, schema, handler, emoji=""):
        self.tools[name] = handler

    def register_skill(self, name, path, description=""):
        self.skills[name] = path

    def register_system_prompt_section(self, id, text):
        self.sections[id] = text


@unittest.skipIf(os.name == "nt", "the stand-in for graft is a script")
class PluginTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.enterContext(mock.patch.dict(os.environ, HOME=str(self.folder), PATH=str(self.folder / "empty")))
        self.context = Context()
        plugin.register(self.context)
        active_home.set(self.profile("default"))

    def program(self, source=ECHO, name="go/bin/graft"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!{sys.executable}\n{source}")
        path.chmod(0o700)

    def profile(self, name, token="", **settings):
        home = self.folder / ("hermes" if name == "default" else f"hermes/profiles/{name}")
        home.mkdir(parents=True, exist_ok=True)
        (home / "config.yaml").write_text(json.dumps({"plugins": {"entries": {"graft": {"settings": settings}}}}))
        (home / ".env").write_text(f"GRAFT_KANBOARD_TOKEN={token}")
        return home

    def call(self, **arguments):
        return json.loads(self.context.tools["graft_list"](arguments, session_id="s", task_id="t"))

    def test_the_hint_and_the_skill_name_every_tool(self):
        skill = self.context.skills["graft-builder"].read_text(encoding="utf-8")
        self.assertIn("graft_publish", self.context.tools)
        for name in self.context.tools:
            self.assertIn(name, self.context.sections["graft"])
            self.assertIn(name, skill)

    def test_a_call_carries_the_profile_and_nothing_else_of_hermes(self):
        self.program()
        home = self.profile(
            "default", "s3cret", read_hermes=True, hermes_owner=[1234567890123456789, "a"], ca_file=None
        )
        with mock.patch.dict(os.environ, OPENAI_API_KEY="key", GRAFT_KANBOARD_TOKEN="other", HTTPS_PROXY="proxy"):
            seen = self.call(feature_id="計画")
        self.assertEqual(seen["arguments"], ["bridge"])
        self.assertEqual(
            seen["request"],
            {
                "version": 1,
                "profile": str(home),
                "settings": {"read_hermes": "True", "hermes_owner": "1234567890123456789,a"},
                "token": "s3cret",
                "tool": {"name": "graft_list", "arguments": {"feature_id": "計画"}},
            },
        )
        self.assertEqual(seen["environment"]["HTTPS_PROXY"], "proxy")
        self.assertFalse({"key", "other", "s3cret"} & set(seen["environment"].values()))

    def test_a_reader_token_travels_only_in_the_request(self):
        self.program()
        (self.profile("default") / ".env").write_text("GRAFT_KANBOARD_READER_TOKEN=r3ader")
        seen = self.call()
        self.assertEqual(seen["request"]["reader_token"], "r3ader")
        self.assertNotIn("r3ader", [*seen["arguments"], *seen["environment"].values()])

    def test_profiles_served_at_once_keep_their_own_token(self):
        self.program()
        homes = {name: self.profile(name, f"of-{name}") for name in ("a", "b")}

        def token_seen(name):
            active_home.set(homes[name])
            return self.call()["request"]["token"]

        with ThreadPoolExecutor(2) as threads:
            self.assertEqual(list(threads.map(token_seen, "abab")), ["of-a", "of-b"] * 2)

    def test_a_missing_program_says_what_to_do(self):
        self.assertIn("go install", self.call()["error"])
        self.program()
        self.profile("default", graft_binary="~/my tools/graft")
        self.assertIn("my tools/graft", self.call()["error"])
        self.program(name="my tools/graft")
        self.assertIn("request", self.call())

    def test_a_program_that_fails_is_an_ordinary_result(self):
        for source, words in {
            "import sys; sys.exit('unknown command')": "unknown command",
            "print('[1]')": "did not answer as Graft does",
            """print('{"version": 2, "error": "update the plugin"}')""": "update the plugin",
        }.items():
            with self.subTest(source):
                self.program(source)
                result = self.call()
                self.assertIs(result["ok"], False)
                self.assertIn(words, result["error"])

    def test_a_refused_blueprint_does_not_look_like_a_broken_tool(self):
        problems = [{"path": "/widgets/0/tone", "message": 'unknown tone "error"'}]
        reply = {"version": 1, "result": {"ok": False, "error": "/widgets/0/tone: unknown", "problems": problems}}
        self.program(f"print({json.dumps(reply)!r})")
        answer = self.context.tools["graft_publish"]({})
        self.assertEqual(json.loads(answer), {"ok": False, "problems": problems})
        self.assertNotIn('"error"', answer)

    def test_a_program_that_hangs_is_given_up(self):
        self.program("import time; time.sleep(60)")
        with mock.patch.object(plugin.bridge, "TIMEOUT_SECONDS", 0.05):
            self.assertIn("did not answer in", self.call()["error"])

    def test_a_page_cannot_reach_beyond_its_own_protocol(self):
        self.program()
        forged = {"owner": {"op": "confirm"}, "profile": "/elsewhere", "token": "forged"}
        request = routes["POST", "/page"](Request(), forged)["result"]["request"]
        self.assertEqual((request["page"], request["owner"], request["token"]), (forged, {"op": "overview"}, ""))

    def test_a_route_refuses_a_profile_that_hermes_did_not_bind(self):
        self.program()
        self.assertIn("work", routes["GET", "/renderer"](Request(), profile="work")["error"])
        active_home.set(self.profile("work"))
        self.assertNotIn("error", routes["GET", "/renderer"](Request(), profile="work"))

    def test_every_route_names_the_user_that_hermes_verified(self):
        self.program()
        signed_in = Request(SimpleNamespace(provider="basic", user_id="bo"), sign_in=True)
        for (method, path), route in routes.items():
            has_body = method == "POST" and path in ("/owner", "/page", "/chat", "/renderer")
            body = [{"user": "basic:dana"}] if has_body else []
            with self.subTest(path):
                self.assertEqual(route(signed_in, *body)["result"]["request"]["user"], "basic:bo")

    def test_only_a_hermes_with_no_sign_in_names_no_user(self):
        self.program()
        check = routes["POST", "/check"]
        self.assertNotIn("user", check(Request())["result"]["request"])
        self.assertEqual(check(Request(sign_in=True))["result"]["request"]["user"], "unknown")
        self.assertIn("application/json", check(Request(sign_in=True, content_type="text/plain"))["error"])
