"""Alerts about cameras."""
