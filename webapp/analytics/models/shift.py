from django.core.exceptions import ValidationError
from django.db import models

DAY_MINUTES = 24 * 60
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def _every_day() -> list[int]:
    return list(range(len(WEEKDAYS)))


class Shift(models.Model):
    name = models.CharField(max_length=100, unique=True)
    starts = models.TimeField(help_text="On the mill’s clock, such as 06:00.")
    ends = models.TimeField(help_text="A shift that ends before it starts runs into the next day.")
    weekdays = models.JSONField("starts on", default=_every_day)  # Monday is 0

    class Meta:
        ordering = ("starts", "name")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.starts is None or self.ends is None:
            return
        if self.starts.second or self.ends.second or self.starts.microsecond or self.ends.microsecond:
            raise ValidationError("Give the times in hours and minutes.")
        for other in Shift.objects.exclude(pk=self.pk):
            if self._minutes_of_week() & other._minutes_of_week():
                raise ValidationError(f"It overlaps {other}, and a board can belong to one shift only.")

    def _minutes_of_week(self) -> set[int]:
        first, last = (clock.hour * 60 + clock.minute for clock in (self.starts, self.ends))
        minutes = range(first, last if last > first else last + DAY_MINUTES)
        return {(day * DAY_MINUTES + minute) % (7 * DAY_MINUTES) for day in self.weekdays for minute in minutes}


class ShiftReport(models.Model):
    """The report of the shift that ended then has been sent."""

    ended_at = models.DateTimeField(unique=True)

    def __str__(self) -> str:
        return f"Report until {self.ended_at}"
