from django.db import models

from webapp.boards.models.side import Side


class Defect(models.Model):
    """In the board's frame. A grade's reasons name defects by `number`."""

    side = models.ForeignKey(Side, models.CASCADE, related_name="defects")
    number = models.PositiveIntegerField()
    defect_class = models.CharField(max_length=100)
    confidence = models.FloatField()
    corners_mm = models.JSONField()
    length_mm = models.FloatField()
    width_mm = models.FloatField()
    angle_deg = models.FloatField()
    edge_knot = models.BooleanField(default=False)  # the derived classes
    small_knot = models.BooleanField(default=False)

    class Meta:
        ordering = ("side_id", "number")

    def __str__(self) -> str:
        return f"{self.defect_class}, {self.length_mm:g} × {self.width_mm:g} mm"
