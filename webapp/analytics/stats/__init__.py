"""Statistics on plain counts, with no database."""
