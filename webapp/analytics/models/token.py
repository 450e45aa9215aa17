import secrets

from django.db import models

from webapp.boards.models import NAME_LENGTH
from webapp.intake.models import token_digest


class ReadToken(models.Model):
    """Lets a program read the statistics, and nothing else."""

    name = models.CharField(max_length=NAME_LENGTH, unique=True, help_text="Who or what will use it.")
    sha256 = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("added", auto_now_add=True)

    class Meta:
        ordering = ("name",)
        verbose_name = "read-only token"

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Saves it with a new secret, which cannot be read again."""
        token = secrets.token_urlsafe(32)
        self.sha256 = token_digest(token)
        self.save()
        return token
