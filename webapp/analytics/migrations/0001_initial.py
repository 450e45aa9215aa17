from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Total",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("span", models.CharField(choices=[("quarter", "Quarter Hour"), ("day", "Day")], max_length=7)),
                ("scanned_at", models.DateTimeField()),
                ("line_id", models.BigIntegerField()),
                ("lot_id", models.BigIntegerField()),
                ("rule_set_id", models.BigIntegerField()),
                ("grade", models.CharField(max_length=200)),
                ("at_best", models.BooleanField()),
                ("incomplete", models.BooleanField()),
                ("defect_class", models.CharField(max_length=100)),
                ("boards", models.BigIntegerField()),
                ("affected", models.BigIntegerField()),
                ("defects", models.BigIntegerField()),
                ("length_mm", models.BigIntegerField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=(
                            "span",
                            "scanned_at",
                            "line_id",
                            "lot_id",
                            "rule_set_id",
                            "grade",
                            "at_best",
                            "incomplete",
                            "defect_class",
                        ),
                        name="one_total_for_a_key",
                    )
                ],
            },
        ),
    ]
