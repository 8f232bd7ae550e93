"""`diligent`, the honest reference for longhaul."""
