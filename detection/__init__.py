"""Finds, measures and grades defects in scans of sawn boards. A plain library, without Django."""
