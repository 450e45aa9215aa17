"""Running totals and the dashboards that read them."""
