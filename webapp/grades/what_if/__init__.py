"""Tries other rules or prices on stored boards, and applies them."""
