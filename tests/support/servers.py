"""A real model server, for as long as a test needs it."""

import os
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def serving(command, folder=None):
    """A free port is added as the command's last word."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    path = os.pathsep.join([os.environ["PATH"], str(Path(sys.executable).parent)])
    server = subprocess.Popen([*command, str(port)], cwd=folder, env=os.environ | {"PATH": path})
    try:
        while not _answers(port):
            assert server.poll() is None
            time.sleep(0.5)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.terminate()
        server.wait()


def _answers(port):
    try:
        return bool(urllib.request.urlopen(f"http://127.0.0.1:{port}/", timeout=5))
    except OSError as error:
        return isinstance(error, urllib.error.HTTPError)
