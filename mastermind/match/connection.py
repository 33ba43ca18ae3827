"""Send requests to a match server, and put whatever goes wrong into plain words."""

import ssl
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import httpx

from mastermind.match.protocol import Json


class MatchError(ValueError):
    """`status` is the server's refusal, such as 403, or None when it could not be reached."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # IPython shows this in place of the kit's frames.


def read_address(typed: str) -> str:
    """A bare 192.168.1.5 means http://192.168.1.5:8000."""
    text = str(typed).strip().rstrip("/").removesuffix("/games")
    try:
        url = urlsplit(text if "://" in text else f"http://{text}")
        port = "" if url.port or "://" in text else ":8000"
        address = f"{url.scheme}://{url.netloc.lower()}{port}{url.path}"
        if (
            url.scheme in ("http", "https")
            and url.hostname
            and " " not in text
            and httpx.URL(address).host.encode("idna")
        ):
            return address
    except (ValueError, httpx.InvalidURL):
        pass
    raise MatchError(f"{typed!r} is not a server's address. One looks like http://192.168.1.5:8000.", 400)


class Connection:
    def __init__(self, address: str, headers: Mapping[str, str]) -> None:
        self.address = read_address(address)
        if not all(value.isascii() and value.isprintable() for value in headers.values()):
            raise MatchError("The code or key is wrong: it has only plain letters, digits and signs.", 401)
        # Certificates are slow to load, so plain HTTP goes without. A school's proxy cannot reach the classroom.
        verify = self.address.startswith("https") or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._http = httpx.Client(base_url=self.address, headers=headers, timeout=4, trust_env=False, verify=verify)

    def send(self, method: str, path: str, body: Json | None = None, *, tries: int = 2, **options: Any) -> Any:
        for attempt in range(tries):
            time.sleep(attempt / 2)
            try:
                reply = self._http.request(method, path, json=body, **options)
            except httpx.HTTPError:
                continue
            kind = reply.headers.get("content-type", "")
            if reply.status_code == 200 and kind.startswith("application/json"):
                return reply.json()
            if reply.status_code != 200 and kind.startswith("text/plain"):
                raise MatchError(reply.text[:300], reply.status_code)
            raise MatchError(f"What answers at {self.address} is not a Mastermind server. Check the port.", 502)
        raise MatchError(f"Cannot reach {self.address}. Check the address, the Wi-Fi, and that the server is running.")
