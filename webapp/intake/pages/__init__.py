"""The pages for cameras, and for lines and their lots."""
