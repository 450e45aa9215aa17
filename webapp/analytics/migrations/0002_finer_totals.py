from collections.abc import Sequence
from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import webapp.analytics.models.shift

KEY = ["day", "line_id", "shift_id", "species", "model_version_id", "rule_set_id", "grade", "incomplete"]
AMOUNTS = ["defects", "length_mm", "area_mm2", "volume_mm3", "value_cents", "lost_cents", "trim_cents"]
SUMS = [*AMOUNTS, "sized", "at_best", "borderline", "reviewed", "low_grade", "priced", "losing", "trimmable"]
BINS = [
    f"{letter}{number}_{counted}"
    for letter, bins in (("s", 10), ("a", 7), ("p", 24))
    for number in range(bins)
    for counted in ("defects", "boards")
]
TEXT_LENGTHS = {"defect_class": 100, "species": 200, "grade": 200, "supplier": 200, "reason": 200, "calendar": 12}


def field(name: str) -> Any:
    if name in TEXT_LENGTHS:
        return models.CharField(max_length=TEXT_LENGTHS[name])
    if name.endswith("_id"):
        return models.IntegerField()
    others = {"day": models.DateField(), "hour": models.DateTimeField(), "incomplete": models.BooleanField()}
    return others.get(name) or (models.BigIntegerField if name in AMOUNTS else models.IntegerField)(db_default=0)


def table(name: str, key: list[str], sums: Sequence[str] = (), indexed_as: str = "") -> migrations.CreateModel:
    pk = models.CompositePrimaryKey(*key, blank=True, editable=False, primary_key=True, serialize=False)
    indexes = [
        models.Index(fields=["lot_id"], name=f"{indexed_as}_by_lot"),
        models.Index(fields=["supplier", "defect_class", "day"], name=f"{indexed_as}_by_supplier"),
    ]
    fields = [("pk", pk), *((column, field(column)) for column in (*key, "boards", *sums))]
    return migrations.CreateModel(name, fields, {"indexes": indexes} if indexed_as else {})


def leave_boards_to_the_recount(apps: Any, schema_editor: Any) -> None:
    CountedLot = apps.get_model("analytics", "CountedLot")
    boards = apps.get_model("boards", "Board").objects.filter(rule_set__isnull=False)
    lots = boards.values_list("lot_id").annotate(models.Count("pk"))
    CountedLot.objects.bulk_create(CountedLot(lot_id=lot_id or 0, boards=count) for lot_id, count in lots)


def serial_id() -> tuple[str, Any]:
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("analytics", "0001_initial"), ("boards", "0002_initial")]

    operations = [
        migrations.DeleteModel("Total"),
        table("MonthSums", ["defect_class", *KEY], SUMS),
        table("MonthSupplierSums", ["defect_class", *KEY, "supplier"], SUMS),
        table("DaySums", ["defect_class", *KEY], SUMS),
        table("DayLotSums", ["defect_class", *KEY, "supplier", "lot_id"], SUMS, "sums"),
        table("HourLotSums", ["defect_class", *KEY, "supplier", "lot_id", "hour"], SUMS),
        table("MonthSupplierBins", ["defect_class", *KEY, "supplier"], BINS),
        table("DayLotBins", ["defect_class", *KEY, "supplier", "lot_id"], BINS, "bins"),
        table("MonthSupplierReasons", ["defect_class", *KEY, "supplier", "reason"]),
        table("DayLotReasons", ["defect_class", *KEY, "supplier", "lot_id", "reason"], (), "reasons"),
        table("CountedLot", ["lot_id", "supplier", "species", "calendar"]),
        migrations.CreateModel(
            "CountedBoard",
            [
                (
                    "board",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="counted",
                        serialize=False,
                        to="boards.board",
                    ),
                ),
                *((name, field(name)) for name in (*KEY, "supplier", "lot_id", "reason", "hour", "calendar", *SUMS)),
                ("scanned_at", models.DateTimeField()),
                ("findings", models.TextField()),
                ("lost_by_class", models.JSONField()),
                ("blamed_mm", models.FloatField()),
            ],
            {
                "indexes": [
                    models.Index(fields=["day", "scanned_at", "board"], name="counted_by_time"),
                    models.Index(fields=["lot_id"], name="counted_by_lot"),
                ]
            },
        ),
        migrations.CreateModel(
            "ReadToken",
            [
                serial_id(),
                ("name", models.CharField(help_text="Who or what will use it.", max_length=200, unique=True)),
                ("sha256", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="added")),
            ],
            {"verbose_name": "read-only token", "ordering": ("name",)},
        ),
        migrations.CreateModel(
            "Shift",
            [
                serial_id(),
                ("name", models.CharField(max_length=100, unique=True)),
                ("starts", models.TimeField(help_text="On the mill’s clock, such as 06:00.")),
                ("ends", models.TimeField(help_text="A shift that ends before it starts runs into the next day.")),
                (
                    "weekdays",
                    models.JSONField(default=webapp.analytics.models.shift._every_day, verbose_name="starts on"),
                ),
            ],
            {"ordering": ("starts", "name")},
        ),
        migrations.CreateModel("ShiftReport", [serial_id(), ("ended_at", models.DateTimeField(unique=True))]),
        migrations.RunPython(leave_boards_to_the_recount, migrations.RunPython.noop),
    ]
