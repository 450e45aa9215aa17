"""The columns that the totals and the counted boards share.

Keys are named as on Board. Ids are plain numbers with 0 for none, because a NULL would let a key occur twice.
"""

from django.db import models

from webapp.analytics.bins import BINS
from webapp.boards.models import NAME_LENGTH


class Key(models.Model):
    day = models.DateField()  # the mill's; in a table of months, the first
    line_id = models.IntegerField()
    shift_id = models.IntegerField()
    species = models.CharField(max_length=NAME_LENGTH)
    model_version_id = models.IntegerField()
    rule_set_id = models.IntegerField()
    grade = models.CharField(max_length=200)
    incomplete = models.BooleanField()

    class Meta:
        abstract = True


class BySupplier(models.Model):
    supplier = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        abstract = True


class ByLot(BySupplier):
    lot_id = models.IntegerField()

    class Meta:
        abstract = True


class ByReason(models.Model):
    reason = models.CharField(max_length=200)  # the worst one for not being a grade better

    class Meta:
        abstract = True


class Sums(models.Model):
    """What is added up, beside the number of boards."""

    defects = models.BigIntegerField(db_default=0)
    length_mm = models.BigIntegerField(db_default=0)
    area_mm2 = models.BigIntegerField(db_default=0)  # of every side that was scanned
    volume_mm3 = models.BigIntegerField(db_default=0)
    value_cents = models.BigIntegerField(db_default=0)
    lost_cents = models.BigIntegerField(db_default=0)
    trim_cents = models.BigIntegerField(db_default=0)

    # How many of the boards are so.
    sized = models.IntegerField(db_default=0)  # the thickness is known, and with it the volume
    at_best = models.IntegerField(db_default=0)
    borderline = models.IntegerField(db_default=0)
    reviewed = models.IntegerField(db_default=0)
    low_grade = models.IntegerField(db_default=0)
    priced = models.IntegerField(db_default=0)
    losing = models.IntegerField(db_default=0)
    trimmable = models.IntegerField(db_default=0)

    class Meta:
        abstract = True


class Bins(models.Model):
    """Two columns for each bin: its defects, and the boards that have any of them."""

    class Meta:
        abstract = True


for _name in (f"{bin}_{counted}" for bin in BINS for counted in ("defects", "boards")):
    Bins.add_to_class(_name, models.IntegerField(db_default=0))

SUMS = [field.name for field in Sums._meta.fields]
