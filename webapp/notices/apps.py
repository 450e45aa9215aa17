from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "webapp.notices"
    verbose_name = "Email and webhooks"
