"""Bringing a model version into use: shadow trials, promotion, rolling back, and inspecting again."""
