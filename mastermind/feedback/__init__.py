"""Runs a learner's functions, finds what is wrong, and words it. Standard library only; no threads or signals."""
