"""How scans get in: cameras, uploads and the job queue."""
