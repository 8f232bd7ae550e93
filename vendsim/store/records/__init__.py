"""The rows that environments and analysis store. The harness's own are in `core.records`."""
