from django.db import models

KEY = ("span", "scanned_at", "line_id", "lot_id", "rule_set_id", "grade", "at_best", "incomplete", "defect_class")
SUMS = ("boards", "affected", "defects", "length_mm")


class Total(models.Model):
    """Sums over the boards that share the key fields. Dashboards read these and never the boards.

    The row with no `defect_class` counts the boards. A class's row counts those that were searched for it.
    Ids are plain numbers with 0 for none, because a NULL would let a key occur twice.
    """

    class Span(models.TextChoices):
        QUARTER_HOUR = "quarter"
        DAY = "day"

    span = models.CharField(max_length=7, choices=Span)
    scanned_at = models.DateTimeField()  # when the span begins
    line_id = models.BigIntegerField()
    lot_id = models.BigIntegerField()
    rule_set_id = models.BigIntegerField()
    grade = models.CharField(max_length=200)
    at_best = models.BooleanField()
    incomplete = models.BooleanField()
    defect_class = models.CharField(max_length=100)

    boards = models.BigIntegerField()
    affected = models.BigIntegerField()  # boards with at least one defect
    defects = models.BigIntegerField()
    length_mm = models.BigIntegerField()

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=KEY,
                name="one_total_for_a_key",
            ),
        )

    def __str__(self) -> str:
        return f"{self.boards} boards in the {self.span} from {self.scanned_at}"
