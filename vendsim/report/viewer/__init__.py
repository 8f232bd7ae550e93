"""The pages that `view` serves and `report` writes. Both hand the same files in `static/` the same data."""
