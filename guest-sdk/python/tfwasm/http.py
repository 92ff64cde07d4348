"""A client for JSON APIs. The host sends each request, retries it when that is safe, and reads the reply."""

import base64
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, Self, TypedDict, Unpack
from urllib.parse import urlencode

from . import _host as host
from ._annotations import model_schema
from .model import Model
from .values import Unknown, dumps, dumps_plain, known, loads

type Location = str | tuple[str | int | Unknown, ...]
"""A path below the client's URL as it is written, or its segments, each of which is escaped: `("things", self.id)`."""


def request_body(planned: Model, prior: Model | None = None) -> dict[str, Any]:
    """What the user has set of the object being served, in the API's names. With `prior`, a merge patch."""
    body: dict[str, Any] = loads(host.ask(host.api.request_body, dumps(planned), _dumps_if_given(prior)))
    return body


def from_data[M: Model](model: type[M], data: object, *, written: bool) -> M:
    """The object being served, from what another API client returned. `written` says that a write returned it."""
    headers = [("tfwasm-request", "POST" if written else "GET")]
    return Reply(200, headers, dumps_plain(data).encode()).object(model)


def configure_tls(
    url: str,
    *,
    ca: str | None = None,
    identity: tuple[str, str] | None = None,
    server_name: str | None = None,
    insecure: bool = False,
) -> None:
    """Sets how every client connects to this origin from now on. `identity` is a certificate chain and its key, in PEM."""
    if ca is not None or identity is not None:
        host.ask(host.services.set_tls, url, host.services.Tls(ca, identity))
    if server_name is not None:
        host.ask(host.tls.set_server_name, url, server_name)
    if insecure and url.startswith("https:"):
        host.ask(host.tls.skip_verification, url)


class ForeignResponse(Protocol):
    """A response of requests or httpx."""

    @property
    def status_code(self) -> int: ...
    @property
    def headers(self) -> Mapping[str, str]: ...
    @property
    def content(self) -> bytes: ...


class Reply:
    def __init__(self, status: int, headers: Iterable[tuple[str, str]], body: bytes) -> None:
        self.status = status
        self.headers = [(name.lower(), value) for name, value in headers]
        self.body = body

    @classmethod
    def of(cls, response: ForeignResponse) -> Self:
        return cls(response.status_code, response.headers.items(), response.content)

    def header(self, name: str) -> str | None:
        return next((value for key, value in self.headers if key == name.lower()), None)

    @property
    def is_gone(self) -> bool:
        """Whether the API itself, and no gateway, says that there is no such object."""
        return self.status in (404, 410) and self.header("tfwasm-verdict") is None

    def check(self) -> Self:
        """Raises an `Error` with the API's own words, unless the request succeeded."""
        host.ask(host.api.check, self._for_host())
        return self

    def json(self) -> Any:
        """The body of a success as plain data. A number that a float cannot hold is a `Decimal`."""
        return loads(host.ask(host.api.read_json, self._for_host()))

    def object[M: Model](self, model: type[M], *, envelope: str | Sequence[str] = (), over: M | None = None) -> M:
        """The object being served. What the reply omits stays as it is known, and a write is checkpointed.

        `envelope` is the key that the object lies under. With `over`, the reply may be partial, or empty after a write.
        """
        keys = [envelope] if isinstance(envelope, str) else list(envelope)
        text = host.ask(host.api.read_object, self._for_host(), keys, _dumps_if_given(over))
        found: M = model_schema(model).from_data(loads(text))
        return found

    def _for_host(self) -> host.api.Reply:
        return host.api.Reply(self.status, self.headers, self.body)


def send(method: str, url: str, headers: Iterable[tuple[str, str]], body: bytes) -> Reply:
    """Gives the last reply, whatever its status."""
    reply = host.ask(host.api.send, method, url, list(headers), body)
    return Reply(reply.status, reply.headers, reply.body)


class RequestOptions(TypedDict, total=False):
    json: object
    """A model is sent as `request_body` gives it."""
    form: Mapping[str, str]
    body: bytes
    query: Mapping[str, str | int]
    headers: Mapping[str, str]
    idempotent: bool
    """Promises that arriving twice does no harm, so that a POST or PATCH is retried as a PUT is."""


class Client:
    """An API's URL, and what all requests to it share. Making one opens no connection."""

    def __init__(
        self,
        url: str,
        *,
        bearer: str | None = None,
        basic: tuple[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        retries: int | None = None,
        timeout: float | None = None,
    ) -> None:
        self._url = url
        self._headers = {"accept": "application/json", "user-agent": "tfwasm"}
        if bearer is not None:
            self._authorize("Bearer", bearer)
        if basic is not None:
            host.call.add_secret(basic[1])
            self._authorize("Basic", base64.b64encode(":".join(basic).encode()).decode())
        if retries is not None:
            self._headers["tfwasm-retries"] = str(retries)
        if timeout is not None:
            self._headers["tfwasm-timeout"] = str(round(timeout * 1000))
        self._headers |= _lowercase(headers or {})

    def get(self, location: Location, **options: Unpack[RequestOptions]) -> Reply:
        return self.send("GET", location, **options).check()

    def find(self, location: Location, **options: Unpack[RequestOptions]) -> Reply | None:
        """As `get`, but `None` if the object is gone."""
        reply = self.send("GET", location, **options)
        return None if reply.is_gone else reply.check()

    def post(self, location: Location, **options: Unpack[RequestOptions]) -> Reply:
        return self.send("POST", location, **options).check()

    def put(self, location: Location, **options: Unpack[RequestOptions]) -> Reply:
        return self.send("PUT", location, **options).check()

    def patch(self, location: Location, **options: Unpack[RequestOptions]) -> Reply:
        return self.send("PATCH", location, **options).check()

    def delete(self, location: Location, **options: Unpack[RequestOptions]) -> Reply:
        """An object that is gone already is no error."""
        reply = self.send("DELETE", location, **options)
        return reply if reply.is_gone else reply.check()

    def send(self, method: str, location: Location, **options: Unpack[RequestOptions]) -> Reply:
        """Gives the last reply, whatever its status."""
        headers = dict(self._headers)
        body = options.get("body", b"")
        if "json" in options:
            data = options["json"]
            body = dumps_plain(request_body(data) if isinstance(data, Model) else data).encode()
            headers["content-type"] = "application/json"
        if "form" in options:
            body = urlencode(options["form"]).encode()
            headers["content-type"] = "application/x-www-form-urlencoded"
        if options.get("idempotent"):
            headers["tfwasm-idempotent"] = "true"
        headers |= _lowercase(options.get("headers", {}))
        return send(method, self._url_of(location, options.get("query", {})), headers.items(), body)

    def _url_of(self, location: Location, query: Mapping[str, str | int]) -> str:
        place: host.api.Location
        if isinstance(location, str):
            place = host.api.Location_Path(location)
        elif None in location:
            raise ValueError("a segment of this URL's path is None")
        else:
            place = host.api.Location_Segments([str(known(segment)) for segment in location])
        return host.ask(host.api.url, self._url, place, [(name, str(value)) for name, value in query.items()])

    def _authorize(self, scheme: str, secret: str) -> None:
        host.call.add_secret(secret)
        # A token from a file ends in a newline, which no header can hold.
        self._headers["authorization"] = f"{scheme} {secret.strip()}"


def _dumps_if_given(model: Model | None) -> str | None:
    return None if model is None else dumps(model)


def _lowercase(headers: Mapping[str, str]) -> dict[str, str]:
    return {name.lower(): value for name, value in headers.items()}
