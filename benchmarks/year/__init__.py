"""A year of a mill's boards, written straight into the database.

A few hundred designs are graded and counted by the site's own code. The database then copies them, and adds up their
totals, for each half hour of each line. Import it after `django.setup()`.
"""
