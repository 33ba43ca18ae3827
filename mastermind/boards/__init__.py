"""Widgets for notebooks. They draw and pass on clicks, and hold no rules."""
