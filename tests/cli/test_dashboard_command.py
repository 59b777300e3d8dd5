import socket

import pytest

from support.command import tcexplore
from support.server import serving
from tcexplore.cli.dashboard import _own_names


def handshake(port, host_header):
    """The status with which the server answers a page that came from `host_header`."""
    headers = {
        "Host": f"{host_header}:{port}",
        "Origin": f"http://{host_header}:{port}",
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
    }
    lines = ["GET /_stcore/stream HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall("\r\n".join(lines).encode())
        return int(connection.recv(100).split()[1])


def test_a_dashboard_on_localhost_answers_only_under_its_own_names(workspace):
    with serving(workspace.root, "--host", "localhost") as server:
        names = ("localhost", "127.0.0.1", "elsewhere.example")
        assert [handshake(server.port, name) for name in names] == [101, 101, 403]


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "LOCALHOST"])
def test_every_spelling_of_this_computer_gets_the_host_check(host):
    assert {host, "localhost"} <= set(_own_names(host))


def test_a_dashboard_that_is_shared_on_purpose_answers_under_any_name():
    assert _own_names("0.0.0.0") == []


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: it is already in use" in tcexplore("--port", port).err
