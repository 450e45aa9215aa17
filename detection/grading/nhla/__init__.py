"""Hardwood grades by the clear cuttings that a board yields, after the NHLA rules."""
