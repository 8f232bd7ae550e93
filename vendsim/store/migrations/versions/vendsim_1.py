"""The first format. A new store is made whole from `store.tables` and stamped, so this has nothing to change."""

revision = "vendsim_1"
down_revision = None


def upgrade() -> None:
    pass
