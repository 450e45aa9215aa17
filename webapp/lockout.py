from axes.apps import AppConfig


class LockoutConfig(AppConfig):
    """django-axes, under a name that tells an administrator what it holds."""

    verbose_name = "Log-ins and lock-outs"
