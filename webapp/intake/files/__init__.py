"""Cameras that write files, over FTP or into a folder."""
