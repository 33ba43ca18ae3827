"""Start and stop a match server, from the command line or inside a notebook."""

import ipaddress
import os
import re
import secrets
import socket
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from typing import ClassVar

import psutil

from mastermind.match.connection import MatchError
from mastermind.match.door import Door, new_class_code
from mastermind.match.protocol import SIZES
from mastermind.match.store import Store


class Server:
    """Starts a match server in the background. With no arguments, it is a private one for practice.

    host: "0.0.0.0" lets other computers in, and then there is a class code unless `open` is true.
    port: 0 takes any that is free.
    db: the file for the games. Without one they last until the server stops.
    secret: the debug secret, as text. It is used for every game that it fits.
    class_code: your own choice of code.
    """

    _running: ClassVar[dict[int, "Server"]] = {}

    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 0,
        *,
        db: str | os.PathLike[str] | None = None,
        secret: str | None = None,
        class_code: str | None = None,
        open: bool = False,
    ) -> None:
        _check_options(port, secret, class_code, open)
        if port in self._running:  # Its cell is being run again.
            self._running[port].stop()
        with ExitStack() as resources:
            listener = resources.enter_context(_listen(host, port))
            bound, self._port = listener.getsockname()[:2]
            store = Store(None if db is None else Path(db).absolute())
            resources.callback(store.close)
            if class_code is None and not (open or ipaddress.ip_address(bound).is_loopback):
                class_code = store.setting("class code", new_class_code())  # A restart must not lock the class out.
            self.class_code = class_code or ""
            self.teacher_key = secrets.token_urlsafe(18) if db is None else _stored_key(key_file(db))
            self.address = _address({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(bound, bound), self._port)
            everywhere = ipaddress.ip_address(bound).is_unspecified
            self._addresses = (_on_the_network(listener) if everywhere else []) or [self.address]
            self._serve(listener, store, [int(digit) for digit in secret or ""])
            self._resources = resources.pop_all()
        self._running[self._port] = self

    def _serve(self, listener: socket.socket, store: Store, secret: list[int]) -> None:
        import uvicorn  # A student who only joins a match should not wait for these to load.

        from mastermind.match.api import Routes, make_app

        app = make_app(Routes(store, Door(self.class_code, self.teacher_key), self._addresses, secret))
        # Trusting proxy headers would let a caller choose the address that wrong codes are counted against.
        config = uvicorn.Config(
            app, log_config=None, access_log=False, proxy_headers=False, timeout_graceful_shutdown=2, ws="none"
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._uvicorn.run, args=([listener],), daemon=True)
        self._thread.start()
        while not self._uvicorn.started:
            if not self._thread.is_alive():
                raise OSError("The server could not start.")
            time.sleep(0.01)

    def stop(self) -> None:
        self._uvicorn.should_exit = True
        self._thread.join()
        self._resources.close()
        if self._running.get(self._port) is self:
            del self._running[self._port]

    def __str__(self) -> str:
        code = f"\nClass code: {self.class_code}" if self.class_code else ""
        return f"Address: {' or '.join(self._addresses)}{code}"

    __repr__ = __str__


def key_file(db: str | os.PathLike[str]) -> Path:
    """The teacher's key is never printed, because the terminal may be on the projector."""
    return Path(f"{os.fspath(db)}-teacher-key.txt")


def _stored_key(path: Path) -> str:
    path.touch(0o600)
    if found := re.search(rb"[\w-]{20,}", path.read_bytes().replace(b"\0", b"")):  # However an editor saved it.
        return found[0].decode()
    key = secrets.token_urlsafe(18)
    path.write_text(key + "\n", encoding="ascii")
    return key


def _check_options(port: int, secret: object, class_code: object, is_open: bool) -> None:
    most_slots = SIZES["slots"][1]
    if not (isinstance(port, int) and 0 <= port <= 65535):
        raise MatchError("The port must be a whole number from 0 to 65535.")
    if secret is not None and not (isinstance(secret, str) and re.fullmatch(f"[0-9]{{1,{most_slots}}}", secret)):
        raise MatchError(f"The debug secret must be 1 to {most_slots} digits, written as text.")
    if class_code is not None and not (isinstance(class_code, str) and re.fullmatch("[!-~][ -~]{0,63}", class_code)):
        raise MatchError("The class code must be 1 to 64 letters, digits or signs, with no accents.")
    if class_code and is_open:
        raise MatchError("An open server has no class code. Choose one or the other.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as problem:
        reason = str(getattr(problem, "strerror", problem)).partition(" (while")[0]
        raise MatchError(f"Cannot serve on {host}, port {port}: {reason}. Choose another port or host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Otherwise each reply's body waits 40 ms.
    return listener


def _on_the_network(listener: socket.socket) -> list[str]:
    found = [one.address for card in psutil.net_if_addrs().values() for one in card if one.family == listener.family]
    hosts = [host for host in map(ipaddress.ip_address, found) if not (host.is_loopback or host.is_link_local)]
    return [_address(str(host), listener.getsockname()[1]) for host in hosts]


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
