"""Long work that someone asked for. A worker runs each task in a process of its own, behind inspection."""
