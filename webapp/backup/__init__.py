"""Copies a running site to a folder, and a folder to an empty site on either database."""
