"""Serves the plugin's real routes as `hermes serve` would, for the harnesses: serve.py PLUGIN HOME."""

import json
import runpy
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

from fastapi import Request
from hermes_cli.config import active_home

plugin, root = map(Path, sys.argv[1:])
router = runpy.run_path(str(plugin / "dashboard/plugin_api.py"))["router"]


class Routes(BaseHTTPRequestHandler):
    def answer(self) -> None:
        address = urlsplit(self.path)
        [profile] = parse_qs(address.query).get("profile", ["default"])
        active_home.set(root if profile == "default" else root / "profiles" / profile)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        handler = router.handlers[self.command, address.path.removeprefix("/api/plugins/graft")]
        provider, _, user = self.headers.get("X-Signed-In", "").partition(":")
        request = Request(SimpleNamespace(provider=provider, user_id=user) if user else None, sign_in=bool(user))
        reply = handler(request, *([json.loads(body)] if body else []), profile=profile)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = answer


server = ThreadingHTTPServer(("127.0.0.1", 0), Routes)
print(f"HERMES_BACKEND_READY port={server.server_port}", flush=True)
server.serve_forever()
