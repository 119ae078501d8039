"""The kinds of exercise that can be declared."""
