from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.TextChoices):
    MANAGER = "manager", "Manager: sees statistics and boards"
    QA = "qa", "QA: also uploads, reviews, and changes rules and prices"
    ADMINISTRATOR = "administrator", "Administrator: also manages users, cameras and models"


class User(AbstractUser):
    role = models.CharField(max_length=20, choices=Role, default=Role.MANAGER)

    def save(self, *args: Any, **kwargs: Any) -> None:
        """The role is the one source of rights. Django's admin reads these two flags, so they follow it."""
        if self._state.adding and self.is_superuser:  # made by `createsuperuser`
            self.role = Role.ADMINISTRATOR
        self.is_staff = self.is_superuser = self.role == Role.ADMINISTRATOR
        super().save(*args, **kwargs)

    @property
    def may_upload(self) -> bool:
        return self.role in (Role.QA, Role.ADMINISTRATOR)
