"""Finished clips become pages, decks and films."""
