import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("boards", "0002_initial"),
        ("registry", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="HeatMap",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("free_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("jpeg", models.BinaryField(default=b"")),
                ("from_mm", models.FloatField(default=0)),
                ("length_mm", models.FloatField(default=0)),
                ("confidence", models.FloatField(default=0)),
                ("problem", models.TextField(blank=True)),
                (
                    "defect",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="boards.defect"),
                ),
                (
                    "model_version",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="registry.modelversion"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("free_at__isnull", False)), fields=["free_at"], name="heat_map_waits"
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("defect", "model_version"), name="one_heat_map_a_model")
                ],
            },
        ),
    ]
