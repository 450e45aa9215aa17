from webapp.intake.models.camera import Camera, CameraDay, Refusal, token_digest
from webapp.intake.models.job import Job, Uptime
from webapp.intake.models.upload import Upload, UploadedFile

__all__ = ["Camera", "CameraDay", "Job", "Refusal", "Upload", "UploadedFile", "Uptime", "token_digest"]
