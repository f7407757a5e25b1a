"""The demo: an invented web on loopback that changes month by month, and its survey."""
