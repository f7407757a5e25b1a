"""What the tests share: local servers, and ready-made runs."""
