"""longhaul's `oracle`. It is handed the hidden parameters as they stand each day, but none of the future's luck."""
