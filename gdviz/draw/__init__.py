"""Manim parts: marks, text, axes, panels, themes and the base scene."""
