"""What is on screen when: pacing, views, ticks and captions. Arrays and strings, no Manim."""
