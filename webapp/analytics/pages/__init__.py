"""The dashboards' pages: which tables each shows, and how they are drawn."""
