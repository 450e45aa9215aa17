"""QA's corrections of defects and grades."""
