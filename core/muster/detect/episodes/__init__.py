"""Gathering the caught claims with one root cause, and weighing each such episode."""
