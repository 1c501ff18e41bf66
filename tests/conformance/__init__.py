"""Checks that compiled programs behave as they do under php. Run `python3 -m tests.conformance --help`."""
