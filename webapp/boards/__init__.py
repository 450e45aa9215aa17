"""Boards, their sides and their defects."""
