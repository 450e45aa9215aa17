"""Price lists as people type them and keep them in spreadsheets."""
