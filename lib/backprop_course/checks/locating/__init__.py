"""Locating a mistake in a network, by testing each equation on the student's own earlier values."""
