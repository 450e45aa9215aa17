import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("boards", "0001_initial"),
        ("grades", "0001_initial"),
        ("intake", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="board",
            name="upload",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="boards", to="intake.upload"
            ),
        ),
        migrations.AddField(
            model_name="line",
            name="rule_set",
            field=models.ForeignKey(
                blank=True,
                help_text="For boards whose lot names no rule set.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="grades.rulesetversion",
            ),
        ),
        migrations.AddField(
            model_name="board",
            name="line",
            field=models.ForeignKey(
                db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to="boards.line"
            ),
        ),
        migrations.AddField(
            model_name="lot",
            name="rule_set",
            field=models.ForeignKey(
                blank=True,
                help_text="Boards that are graded already keep their grade.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="grades.rulesetversion",
            ),
        ),
        migrations.AddField(
            model_name="board",
            name="lot",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="boards.lot"),
        ),
        migrations.AddField(
            model_name="side",
            name="board",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="sides", to="boards.board"
            ),
        ),
        migrations.AddField(
            model_name="scan",
            name="side",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="scans", to="boards.side"
            ),
        ),
        migrations.AddField(
            model_name="defect",
            name="side",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="defects", to="boards.side"
            ),
        ),
        migrations.AddIndex(
            model_name="board",
            index=models.Index(fields=["-scanned_at", "-id"], name="board_newest"),
        ),
        migrations.AddIndex(
            model_name="board",
            index=models.Index(fields=["line", "name", "last_scan_at"], name="board_by_name"),
        ),
        migrations.AddIndex(
            model_name="board",
            index=models.Index(
                condition=models.Q(("status", "done"), _negated=True), fields=["status"], name="board_unfinished"
            ),
        ),
        migrations.AddIndex(
            model_name="side",
            index=models.Index(condition=models.Q(("state", "open")), fields=["last_scan_at"], name="side_open"),
        ),
        migrations.AddConstraint(
            model_name="side",
            constraint=models.UniqueConstraint(fields=("board", "name"), name="one_side_of_a_name"),
        ),
        migrations.AddConstraint(
            model_name="scan",
            constraint=models.UniqueConstraint(fields=("side", "frame"), name="one_scan_in_a_slot"),
        ),
    ]
