"""`diligent`, the honest reference for longhaul, and the oracle that is built on its routine."""
