"""Calibrated fusion of the families' scores."""
