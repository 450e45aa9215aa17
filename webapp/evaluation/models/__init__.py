from webapp.evaluation.models.batch import Batch, DroppedFile, LabelledImage, TrainingRecord
from webapp.evaluation.models.evaluation import Evaluation, Finding, GradedBoard

__all__ = ["Batch", "DroppedFile", "Evaluation", "Finding", "GradedBoard", "LabelledImage", "TrainingRecord"]
