import threading

import pytest

from vendsim.report.viewer.server import listen
from vendsim.store.database import Store
from vendsim.store.selection import matching


@pytest.fixture
def serve():
    """Start a viewer of all the runs in a store."""
    viewers = []

    def serve(db="results/vendsim.db"):
        store = Store(db)
        viewers.append(listen(lambda: matching(store), port=0))
        threading.Thread(target=viewers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return viewers[-1]

    yield serve
    for viewer in viewers:
        viewer.shutdown()
        viewer.server_close()
