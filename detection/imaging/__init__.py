"""From the bytes of a scan to a picture of a board at a known scale."""
