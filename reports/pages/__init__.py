"""What every page is made with: its address, wording, templates and file."""
