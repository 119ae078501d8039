"""Naming a mistake, by searching the small rewrites of the equation at fault."""
