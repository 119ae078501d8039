"""The declarations. Any module here that has a list EXERCISES is found by itself."""
