"""How the site itself is doing: the status page, metrics and start-up checks."""
