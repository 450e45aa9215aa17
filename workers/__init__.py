"""The processes that do the work: the command line, the Celery worker and the embedded runner."""
