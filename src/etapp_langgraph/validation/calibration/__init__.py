"""Testing the checks, a reader or a judge on transcripts whose truth is known."""

from etapp_langgraph.validation.calibration.api import acalibrate, calibrate

__all__ = ["acalibrate", "calibrate"]
