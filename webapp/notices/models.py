import base64
import secrets
import uuid

from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from urllib3.util import parse_url

from webapp.boards.models import NAME_LENGTH, Line

SECRET_PREFIX = "whsec_"


def new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def validate_address(url: str) -> None:
    """Django's own validator refuses names without a dot, which is what a mill's machines have."""
    try:
        address = parse_url(url)
    except ValueError:
        address = None
    if not (address and address.scheme in ("http", "https") and address.host):
        raise ValidationError("Enter an address such as http://sorter:8080/grades.")
    if address.auth:
        raise ValidationError("Leave out the user name and password. The signature shows who sent a message.")


class Alert(models.Model):
    """One episode of something being wrong."""

    kind = models.CharField(max_length=40)
    key = models.TextField()  # which camera, line or class
    text = models.TextField()
    url = models.TextField(blank=True)
    opened_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-pk",)
        indexes = (models.Index(fields=("kind", "key", "-id"), name="alert_latest"),)
        constraints = (
            models.UniqueConstraint(fields=("kind", "key"), condition=models.Q(closed_at=None), name="one_open_alert"),
        )

    def __str__(self) -> str:
        return self.text

    @property
    def is_for_administrators(self) -> bool:
        """Whether only they may open its page."""
        return self.url.startswith(("/admin/", "/status/"))


class Recipient(models.Model):
    email = models.EmailField(unique=True)
    alerts = models.BooleanField(default=True)
    shift_reports = models.BooleanField(default=False)

    class Meta:
        ordering = ("email",)
        verbose_name = "email recipient"

    def __str__(self) -> str:
        return self.email


class Webhook(models.Model):
    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    url = models.CharField("address", max_length=2000, validators=[validate_address])
    boards = models.BooleanField(default=True, help_text="Send each board's result.")
    alerts = models.BooleanField(default=False, help_text="Send each alert when it opens.")
    line = models.ForeignKey(
        Line, models.CASCADE, null=True, blank=True, help_text="Only this line's boards. Leave empty for all boards."
    )
    secret = models.CharField(
        max_length=100, default=new_secret, editable=False, help_text="The receiver checks signatures with this."
    )

    class Meta:
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Delivery(models.Model):
    """A message for a webhook or, without one, an email."""

    message_id = models.UUIDField(default=uuid.uuid4)  # the same at each attempt, so that a receiver can drop repeats
    webhook = models.ForeignKey(Webhook, models.CASCADE, null=True)
    email = models.EmailField(blank=True)
    subject = models.TextField()
    body = models.TextField()
    html = models.TextField(blank=True)
    created_at = models.DateTimeField("created", default=timezone.now, db_index=True)

    due_at = models.DateTimeField("next attempt", default=timezone.now, null=True)  # null once sent or given up
    attempts = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField("sent", null=True)
    problem = models.TextField(blank=True)

    class Meta:
        ordering = ("-pk",)
        verbose_name_plural = "deliveries"
        indexes = (
            models.Index(fields=("webhook", "due_at"), condition=models.Q(due_at__isnull=False), name="delivery_due"),
        )

    def __str__(self) -> str:
        return self.subject
