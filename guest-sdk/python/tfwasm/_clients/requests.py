from http import HTTPStatus
from http.client import HTTPMessage
from io import BytesIO
from types import SimpleNamespace
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

from .. import http
from ..errors import Error

_PHRASES = {status.value: status.phrase for status in HTTPStatus}


def _send(adapter: HTTPAdapter, request: Any, timeout: Any = None, **_: Any) -> requests.Response:
    headers = list(request.headers.items())
    if seconds := timeout[1] if isinstance(timeout, tuple) else timeout:
        headers.append(("tfwasm-timeout", str(round(seconds * 1000))))
    try:
        reply = http.send(request.method, request.url, headers, _as_bytes(request.body))
    except Error as error:
        raise requests.ConnectionError(str(error), request=request) from error
    return adapter.build_response(request, _as_urllib3_response(reply, request.method))


def _as_bytes(body: Any) -> bytes:
    if isinstance(body, str):
        return body.encode()
    if isinstance(body, bytes):
        return body
    return b"".join(map(_as_bytes, body or ()))


def _as_urllib3_response(reply: http.Reply, method: str) -> urllib3.HTTPResponse:
    # A session takes its cookies from here.
    message = HTTPMessage()
    for name, value in reply.headers:
        message[name] = value
    original: Any = SimpleNamespace(msg=message, isclosed=lambda: True, close=lambda: None)
    return urllib3.HTTPResponse(
        BytesIO(reply.body),
        urllib3.HTTPHeaderDict(reply.headers),
        reply.status,
        reason=_PHRASES.get(reply.status),
        preload_content=False,
        original_response=original,
        request_method=method,
    )


HTTPAdapter.send = _send  # type: ignore[method-assign, assignment]
