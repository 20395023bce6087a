"""Testing a judge on transcripts whose truth is known by construction."""

from etapp_langgraph.validation.calibration.api import acalibrate, calibrate

__all__ = ["acalibrate", "calibrate"]
