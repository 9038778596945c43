"""Where a server is, and how to connect to it without giving the token away."""

from __future__ import annotations

import base64
import http.client
import ipaddress
import os
import re
import ssl
import urllib.request
from urllib.parse import SplitResult, unquote, urlsplit

from ._errors import BadRequest, NotAllowed
from ._types import PathName


def token_from_environment() -> str | None:
    token, path = os.environ.get("VIX_TOKEN"), os.environ.get("VIX_TOKEN_FILE")
    if token or not path:
        return token
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(4096)
    except OSError as error:
        raise BadRequest(f"Can't read VIX_TOKEN_FILE, {path}: {error.strerror}.") from error


class Endpoint:
    def __init__(self, url: str, token: str | None = None, ca: PathName | None = None) -> None:
        parts = _parse(url)
        self.url = url.rstrip("/")
        self.prefix = parts.path.rstrip("/")
        self._host = parts.hostname or ""
        self._port = parts.port or (443 if parts.scheme == "https" else 80)
        self._tls = _trusting(ca) if parts.scheme == "https" else None
        local = _is_loopback(self._host)
        self._proxy = _proxy_for(parts) if self._tls and not local else None
        self.headers: dict[str, str] = {}
        if not token:
            return
        if not self._tls and not local:
            raise NotAllowed(f"A token is never sent in clear to another host. Use https:// in place of {self.url}.")
        if not re.fullmatch(r"[!-~]+", token.strip()):
            raise BadRequest("That is no token: a token is one word of ASCII.")
        self.headers["Authorization"] = "Bearer " + token.strip()

    def connection(self, timeout: float) -> http.client.HTTPConnection:
        if not self._tls:
            return http.client.HTTPConnection(self._host, self._port, timeout=timeout)
        if not self._proxy:
            return http.client.HTTPSConnection(self._host, self._port, timeout=timeout, context=self._tls)
        proxy = self._proxy
        tunnel = http.client.HTTPSConnection(proxy.hostname or "", proxy.port or 80, timeout=timeout, context=self._tls)
        login = base64.b64encode(unquote(f"{proxy.username}:{proxy.password or ''}").encode()).decode()
        tunnel.set_tunnel(self._host, self._port, {"Proxy-Authorization": "Basic " + login} if proxy.username else {})
        return tunnel


def _parse(url: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        plain = re.fullmatch(r"[!-~]+", url) and not (parts.username or parts.query or parts.fragment)
        if plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts
    except ValueError:
        pass
    # The URL is not repeated, since it may hold a secret.
    raise BadRequest("A server's URL looks like https://farm.example.com:7780, with no user, query or fragment.")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _trusting(ca: PathName | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=os.fspath(ca) if ca else None)
    except OSError as error:
        raise BadRequest(f"Can't read a certificate from {ca}: {error.strerror}.") from error


def _proxy_for(server: SplitResult) -> SplitResult | None:
    proxy = urllib.request.getproxies().get("https")
    if not proxy or urllib.request.proxy_bypass(server.netloc):
        return None
    return urlsplit(proxy if "://" in proxy else "http://" + proxy)
