from django.apps import AppConfig


class AnalyticsConfig(AppConfig):
    name = "webapp.analytics"
    verbose_name = "Dashboards"
