from typing import Any

import httpx

from .. import http
from ..errors import Error


def _skip_connection_pool(transport: httpx.HTTPTransport, *_: Any, **__: Any) -> None:
    """The host has the connections, and does TLS."""


def _handle_request(_: httpx.HTTPTransport, request: httpx.Request) -> httpx.Response:
    headers = request.headers.multi_items()
    if seconds := request.extensions.get("timeout", {}).get("read"):
        headers.append(("tfwasm-timeout", str(round(seconds * 1000))))
    try:
        reply = http.send(request.method, str(request.url), headers, request.read())
    except Error as error:
        raise httpx.TransportError(str(error), request=request) from error
    return httpx.Response(reply.status, headers=reply.headers, stream=httpx.ByteStream(reply.body))


for name, method in {
    "__init__": _skip_connection_pool,
    "__enter__": lambda transport: transport,
    "__exit__": _skip_connection_pool,
    "close": _skip_connection_pool,
    "handle_request": _handle_request,
}.items():
    setattr(httpx.HTTPTransport, name, method)
