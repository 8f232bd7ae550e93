import socket

import pytest

import vendsim
from tests.support.shop import HARBOR
from tests.support.wires import OPENAI, Wires
from vendsim.models import retry


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retry, "FIRST_WAIT", 0.01)


@pytest.fixture
def wires(monkeypatch):
    """Also refuses, and reports, any connection that litellm would make to anywhere else."""
    server = Wires()
    connect = socket.socket.connect

    def connect_to_ours(self, address):
        if address[1] not in server.ports:
            server.faults.append(f"a connection to {address}")
            raise ConnectionRefusedError
        connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", connect_to_ours)
    yield server
    server.close()
    assert server.faults == []


@pytest.fixture
def run(wires, sql):
    """Run against `wires`, and give each run's status."""

    def run(policy=None, model=OPENAI, **settings):
        wires.policy = policy or wires.policy
        vendsim.run(**{"scenario": HARBOR, "model": model, "api_base": wires.url, "days": 2, "patience": 20} | settings)
        return [status for [status] in sql("SELECT status FROM runs ORDER BY run_id")]

    return run


@pytest.fixture
def why(sql):
    """The one reason that the unfinished runs give."""

    def why():
        [[reason]] = sql("SELECT DISTINCT error FROM v_runs WHERE status != 'finished' AND score_cents IS NULL")
        return reason

    return why
