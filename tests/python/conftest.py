import os

import pytest

import vix
from servers import PROGRAMS, Relay, Server, run


@pytest.fixture(scope="session", autouse=True)
def clean_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("VIX_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        patch.setenv("VIX_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def server(tmp_path_factory, clean_environment):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture(scope="session")
def client(server):
    return vix.Client(server.url)


@pytest.fixture
def relay(server):
    with Relay(server) as relay:
        yield relay


@pytest.fixture
def private_server(monkeypatch):
    monkeypatch.setenv("VIX_CLIENT_PROGRAM", str(PROGRAMS / "vixclient"))
    yield
    run("vixclient", "shutdown")
