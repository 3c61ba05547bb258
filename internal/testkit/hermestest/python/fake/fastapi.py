"""As much of FastAPI as the plugin uses."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeVar

Handler = TypeVar("Handler", bound=Callable[..., Any])


class Request:
    """A request as Hermes' middleware leaves it. With a sign-in, it has the session that was verified."""

    def __init__(self, session: object = None, sign_in: bool = False, content_type: str = "application/json") -> None:
        self.method = "POST"
        self.headers = {"content-type": content_type}
        self.state = SimpleNamespace(session=session) if session else SimpleNamespace()
        self.app = SimpleNamespace(state=SimpleNamespace(auth_required=sign_in))


class APIRouter:
    def __init__(self) -> None:
        self.handlers: dict[tuple[str, str], Callable[..., Any]] = {}

    def get(self, path: str) -> Callable[[Handler], Handler]:
        return self._route("GET", path)

    def post(self, path: str) -> Callable[[Handler], Handler]:
        return self._route("POST", path)

    def _route(self, method: str, path: str) -> Callable[[Handler], Handler]:
        def add(handler: Handler) -> Handler:
            self.handlers[method, path] = handler
            return handler

        return add
