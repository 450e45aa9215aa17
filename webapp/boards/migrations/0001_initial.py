import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("grades", "0001_initial"),
        ("registry", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Defect",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("defect_class", models.CharField(max_length=100)),
                ("confidence", models.FloatField()),
                ("corners_mm", models.JSONField()),
                ("length_mm", models.FloatField()),
                ("width_mm", models.FloatField()),
                ("angle_deg", models.FloatField()),
                ("edge_knot", models.BooleanField(default=False)),
                ("small_knot", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ("side_id", "number"),
            },
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                (
                    "quiet_seconds",
                    models.PositiveIntegerField(
                        default=30,
                        help_text="A side that gets no frame for this long is graded as incomplete.",
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "reuse_minutes",
                    models.PositiveIntegerField(
                        default=60,
                        help_text="A name that comes again this long after its last scan is a new board.",
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
            ],
            options={
                "ordering": ("name",),
            },
        ),
        migrations.CreateModel(
            name="Lot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                ("supplier", models.CharField(blank=True, max_length=200)),
                ("species", models.CharField(blank=True, max_length=200)),
                (
                    "length_mm",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="nominal length, mm",
                    ),
                ),
                (
                    "width_mm",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="nominal width, mm",
                    ),
                ),
                (
                    "thickness_mm",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="nominal thickness, mm",
                    ),
                ),
                ("generated", models.BooleanField(default=False, editable=False)),
            ],
            options={
                "ordering": ("-pk",),
            },
        ),
        migrations.CreateModel(
            name="Scan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("frame", models.PositiveIntegerField()),
                ("file", models.FileField(upload_to="")),
                ("sha256", models.CharField(max_length=64)),
                ("original_name", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Side",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        choices=[("top", "top"), ("bottom", "bottom"), ("left", "left"), ("right", "right")],
                        max_length=6,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Open"), ("complete", "Complete"), ("incomplete", "Incomplete")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("last_frame", models.PositiveIntegerField(null=True)),
                (
                    "length_axis",
                    models.CharField(choices=[("y", "Top to bottom (y)"), ("x", "Left to right (x)")], max_length=1),
                ),
                ("mm_per_px_x", models.FloatField(null=True)),
                ("mm_per_px_y", models.FloatField(null=True)),
                ("last_scan_at", models.DateTimeField()),
                ("revision", models.PositiveIntegerField(default=1)),
                ("inspected_revision", models.PositiveIntegerField(default=0)),
                ("layout", models.JSONField(null=True)),
                ("problem", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Board",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("scanned_at", models.DateTimeField()),
                ("last_scan_at", models.DateTimeField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("receiving", "Receiving"),
                            ("queued", "Waiting"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="receiving",
                        max_length=10,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                ("length_mm", models.FloatField(null=True)),
                ("width_mm", models.FloatField(null=True)),
                ("thickness_mm", models.FloatField(null=True)),
                ("grade", models.CharField(blank=True, max_length=200)),
                ("at_best", models.BooleanField(default=False)),
                ("verdict", models.JSONField(default=dict)),
                ("incomplete", models.BooleanField(default=False)),
                ("off_size", models.BooleanField(default=False)),
                ("defect_counts", models.JSONField(default=dict)),
                ("derived_counts", models.JSONField(default=dict)),
                ("unproven_classes", models.JSONField(default=list)),
                (
                    "model_version",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="registry.modelversion",
                    ),
                ),
                (
                    "rule_set",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="grades.rulesetversion",
                    ),
                ),
            ],
        ),
    ]
