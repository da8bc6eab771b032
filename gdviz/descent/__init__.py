"""Objectives, optimisers, the one loop, and what its runs show."""
