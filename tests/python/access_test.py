"""TLS, tokens and proxies."""

import contextlib
import http.server
import select
import socket

import pytest

import vix
from models import TETRAHEDRON, triangle_count
from servers import Server, run, serving, until

HOST = "farm.invalid"  # Only the test's own proxy knows it.


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("farm")
    run("vixserver", "init", "--data", folder / "data", "--host", HOST, "--out", folder)
    with Server(folder, "--tls", "--require-token", "--http-upload-limit", "2MiB") as server:
        server.ca, server.token_file = folder / "certificate.pem", folder / "client.token"
        server.token = server.token_file.read_text()
        yield server


@pytest.fixture
def tunnels(farm, monkeypatch):
    """What was asked of a proxy, which leads every tunnel to the farm."""
    asked = []

    class Proxy(http.server.BaseHTTPRequestHandler):
        def do_CONNECT(self):
            self.send_response(200)
            self.end_headers()
            with socket.create_connection(("127.0.0.1", farm.port)) as far:
                other = {far: self.connection, self.connection: far}
                while chunk := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                    other[ready].sendall(chunk)

        def log_message(self, *arguments):
            asked.append(f"{self.command} {self.path}\n{self.headers}")

    with serving(Proxy) as url:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, url.replace("//", "//ana:p%40ss@"))
        yield asked


def is_known():
    """A server takes a moment to notice a new token."""
    with contextlib.suppress(vix.NotAllowed):
        return vix.Client().kinds()


def test_a_token_and_a_certificate_come_from_arguments_or_the_environment(farm, monkeypatch):
    job = vix.Client(farm.url, farm.token, farm.ca).import_(TETRAHEDRON).wait(progress=print)
    for name, value in {"VIX_URL": farm.url + "/", "VIX_CA": farm.ca, "VIX_TOKEN_FILE": farm.token_file}.items():
        monkeypatch.setenv(name, str(value))
    assert triangle_count(vix.Client().job(job.id).bytes()) == 4
    monkeypatch.setenv("VIX_TOKEN", run("vixserver", "token", "add", "bo", "--role", "client", "--data", farm.data))
    until(is_known)
    with pytest.raises(vix.NotFound):
        vix.Client().job(job.id)


def test_a_wrong_token_or_role_is_not_allowed(farm):
    monitor = farm.token_file.with_name("monitor.token").read_text()
    for token, status in ((None, 401), ("vix_client_00", 401), (monitor, 403)):
        with pytest.raises(vix.NotAllowed) as raised:
            vix.Client(farm.url, token, farm.ca).import_(bytes(3 << 19))
        assert (raised.value.status, raised.value.retryable) == (status, False)


def test_an_unknown_certificate_is_not_trusted(farm):
    with pytest.raises(vix.NotAllowed, match="not trusted.*VIX_CA"):
        vix.Client(farm.url, farm.token).kinds()


def test_an_upload_past_the_limit_is_refused(farm):
    with pytest.raises(vix.BadInput, match="accepts 2,097,152") as raised:
        vix.Client(farm.url, farm.token, farm.ca).import_(bytes(3 << 20))
    assert raised.value.code == "too_large"


@pytest.mark.parametrize("host", [HOST, "localhost.invalid", "127.0.0.1.invalid"])
def test_no_client_is_made_that_would_send_a_token_in_clear(host):
    with pytest.raises(vix.NotAllowed, match="in clear"):
        vix.Client(f"http://{host}", "secret")


@pytest.mark.parametrize("arguments", [
    {"url": "localhost:7701"}, {"url": "http://localhost:port"}, {"url": "http://ana:secret@localhost"},
    {"url": "http://localhost/#token=secret"}, {"url": "http://localhost", "token": "secret\r\nX: y"},
    {"url": "https://localhost", "ca": "absent.pem"}])
def test_a_wrong_argument_is_refused_without_repeating_a_secret(arguments):
    with pytest.raises(vix.BadRequest) as raised:
        vix.Client(**arguments)
    assert "secret" not in str(raised.value)


def test_a_proxy_is_used_for_another_host_and_never_for_this_one(farm, server, tunnels):
    assert vix.Client(server.url).kinds() == vix.Client(farm.url, farm.token, farm.ca).kinds()
    assert not tunnels
    assert "retopo" in vix.Client(f"https://{HOST}", farm.token, farm.ca).kinds()
    [asked] = tunnels
    assert asked.startswith(f"CONNECT {HOST}:443") and "Basic YW5hOnBAc3M=" in asked and "vix_client" not in asked
