"""Plots and pages. They read only the store."""
