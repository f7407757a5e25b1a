"""Large invented sites, laid out as real ones are, for the focus benchmark."""
