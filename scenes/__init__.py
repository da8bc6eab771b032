"""Storyboards, one to a file. The first line of each docstring is what `gdviz scenes` prints."""
