"""Scenes become files: the renderer, the encoders and the worker processes."""
