from functools import cached_property

from django.db import models
from django.urls import reverse

from webapp.grades.models.versions import KINDS, AnyVersion


class Draft(models.Model):
    """Rules or prices as they stood in an editor. Editing makes another, so a preview of this one stays true."""

    kind = models.CharField(max_length=10)
    name = models.CharField(max_length=200, blank=True)  # of the versions that it is to follow, if any
    title = models.CharField(max_length=200)
    definition = models.JSONField()
    based_on_pk = models.PositiveBigIntegerField(null=True)
    saved_as_pk = models.PositiveBigIntegerField(null=True)

    def __str__(self) -> str:
        return str(self.unsaved)

    def get_absolute_url(self) -> str:
        return reverse(f"{self.kind}-draft", args=[self.pk])

    @property
    def model(self) -> type[AnyVersion]:
        return KINDS[self.kind]

    @cached_property
    def unsaved(self) -> AnyVersion:
        return self.model(name=self.title, definition=self.definition)

    @cached_property
    def based_on(self) -> AnyVersion | None:
        return self.model.objects.filter(pk=self.based_on_pk or 0).first()

    @cached_property
    def saved_as(self) -> AnyVersion | None:
        return self.model.objects.filter(pk=self.saved_as_pk or 0).first()

    def newest(self) -> AnyVersion | None:
        return self.model.objects.filter(name=self.name).first()
