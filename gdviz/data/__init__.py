"""Built-in sets and users' tables become a Dataset."""
