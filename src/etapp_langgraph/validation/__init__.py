"""Measures the evaluation itself: suite validation, calibration of judges, and agreement between raters."""
