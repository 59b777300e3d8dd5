"""`tcexplore` with no command: serve the dashboard."""

import errno
import ipaddress
import os
import socket
import threading
import time
import webbrowser
from typing import Annotated

import typer

from tcexplore import __version__
from tcexplore.base.errors import SettingsError
from tcexplore.base.resources import APP_ROOT
from tcexplore.cli.terminal import note

_LOOPBACK = "127.0.0.1"
_USUAL_PORTS = range(8501, 8601)
_CAUSES: dict[int | None, str] = {errno.EADDRINUSE: "it is already in use", errno.EACCES: "it is reserved"}


def dashboard(
    context: typer.Context,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    host: Annotated[str, typer.Option(help="The address to listen on. There is no log-in.")] = _LOOPBACK,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
    read_only: Annotated[bool, typer.Option("--read-only", help="Let no page change the workspace.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Explore biomedical literature by topic and MeSH heading. With no command, open the dashboard."""
    if version:
        typer.echo(f"tcexplore {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _serve(host, _free_port(host, port), open_browser=not no_browser, read_only=read_only)
    elif read_only:
        raise SettingsError("--read-only is an option of the dashboard. Give it without a command.")


def _free_port(host: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [wanted] if wanted else _USUAL_PORTS:
        try:
            with socket.create_server((host, port), family=family):
                return port
        except OSError as error:
            cause = _CAUSES.get(error.errno, "it is not an address of this computer")
    raise SettingsError(f"Cannot listen on {host}, port {port}: {cause}. Choose another --port or --host.")


def _serve(host: str, port: int, *, open_browser: bool, read_only: bool) -> None:
    from tcexplore.ui.internals import serve
    from tcexplore.workspace.home import READ_ONLY_VARIABLE

    if read_only:
        os.environ[READ_ONLY_VARIABLE] = "1"
    own_address = _LOOPBACK if host in ("0.0.0.0", "::") else host
    threading.Thread(target=_announce, args=(own_address, port, open_browser), daemon=True).start()
    options = [f"--server.address={host}", f"--server.port={port}"]
    options += [f"--server.allowedHosts={name}" for name in _own_names(host)]
    serve(APP_ROOT / "app.py", options)


def _own_names(host: str) -> list[str]:
    """The names under which a dashboard for this computer alone may be asked for; none if it is shared.

    Refusing others stops a web page from reaching the workspace by pointing its own name at this computer.
    """
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, None)] if host else []
    if addresses and all(ipaddress.ip_address(address).is_loopback for address in addresses):
        return sorted({host, *addresses, "localhost"})
    return []


def _announce(host: str, port: int, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    note(f"tcexplore is running at {url} (press Ctrl+C to stop it)")
    if open_browser:
        webbrowser.open(url)
