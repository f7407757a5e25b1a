"""The data folder and everything in it."""
