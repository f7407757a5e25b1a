"""Sites as an EPUB 3 book, made from their hierarchy description."""
