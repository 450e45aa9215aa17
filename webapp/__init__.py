"""The Django site. It stores scans and results and shows them; it never runs a network."""
