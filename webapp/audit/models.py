from django.db import models


class Area(models.TextChoices):
    MODELS = "models"
    RULES = "rules"
    PRICES = "prices"
    GRADES = "grades"
    USERS = "users"
    SETTINGS = "settings"


class Entry(models.Model):
    """Names are kept as text, so that an entry outlives its user and its subject."""

    at = models.DateTimeField("when", auto_now_add=True)
    username = models.CharField("who", max_length=150)
    area = models.CharField(max_length=10, choices=Area)
    text = models.TextField("what")

    class Meta:
        ordering = ("-pk",)
        verbose_name, verbose_name_plural = "entry", "audit log"

    def __str__(self) -> str:
        return self.text
