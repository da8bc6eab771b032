"""Themes and recipes."""
