"""The nightly stages in order, and backup."""
