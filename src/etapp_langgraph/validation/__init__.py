"""Testing the tests: suite validation, calibration of scorers, and agreement between raters."""
