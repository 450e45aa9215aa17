import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("boards", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Uptime",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Camera",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                (
                    "mm_per_px_x",
                    models.FloatField(
                        validators=[
                            django.core.validators.MinValueValidator(0.005),
                            django.core.validators.MaxValueValidator(5.0),
                        ],
                        verbose_name="mm per pixel, left to right",
                    ),
                ),
                (
                    "mm_per_px_y",
                    models.FloatField(
                        validators=[
                            django.core.validators.MinValueValidator(0.005),
                            django.core.validators.MaxValueValidator(5.0),
                        ],
                        verbose_name="mm per pixel, top to bottom",
                    ),
                ),
                (
                    "length_axis",
                    models.CharField(
                        choices=[("y", "Top to bottom (y)"), ("x", "Left to right (x)")],
                        max_length=1,
                        verbose_name="the board runs",
                    ),
                ),
                ("token_sha256", models.CharField(blank=True, db_index=True, editable=False, max_length=64)),
                ("line", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="boards.line")),
            ],
            options={
                "ordering": ("name",),
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "board",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="boards.board",
                    ),
                ),
                ("bulk", models.BooleanField(default=False)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("free_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("holder", models.CharField(blank=True, max_length=32)),
                ("last_error", models.TextField(blank=True)),
            ],
            options={
                "indexes": [models.Index(fields=["bulk", "board"], name="job_order")],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("confirmed_at", models.DateTimeField(null=True)),
                ("started_lot", models.BooleanField(default=False)),
                ("other_files", models.PositiveIntegerField(default=0)),
                ("known_width_mm", models.FloatField(null=True)),
                ("known_length_mm", models.FloatField(null=True)),
                ("lot", models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="boards.lot")),
                (
                    "user",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ("-pk",),
            },
        ),
        migrations.CreateModel(
            name="UploadedFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("path", models.TextField()),
                ("file", models.FileField(blank=True, upload_to="")),
                ("sha256", models.CharField(db_index=True, max_length=64)),
                ("width_px", models.PositiveIntegerField(default=0)),
                ("height_px", models.PositiveIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="intake.upload"
                    ),
                ),
            ],
        ),
    ]
