"""Stored files in an S3 bucket, for workers on several machines."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage


@contextmanager
def _failing_like_a_disk() -> Iterator[None]:
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise OSError(None, f"S3: {error}") from error


class BucketStorage(S3Storage):
    """Raises OSError whatever goes wrong, so that callers need not know which storage they have."""

    def __init__(self, **options: Any) -> None:
        config = Config(
            connect_timeout=5,
            read_timeout=30,
            retries={"mode": "standard", "total_max_attempts": 3},
            # Not every S3-compatible server knows the newer checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        )
        transfers = TransferConfig(use_threads=False, multipart_threshold=2**26)
        super().__init__(client_config=config, transfer_config=transfers, file_overwrite=False, **options)

    @_failing_like_a_disk()
    def _open(self, name: str, mode: str = "rb") -> Any:
        return super()._open(name, mode).open()  # downloads it now, and not at the first read

    @_failing_like_a_disk()
    def _save(self, name: str, content: Any) -> Any:
        return super()._save(name, content)

    @_failing_like_a_disk()
    def exists(self, name: str) -> Any:
        return super().exists(name)

    @_failing_like_a_disk()
    def listdir(self, name: str) -> Any:
        return super().listdir(name)

    @_failing_like_a_disk()
    def size(self, name: str) -> Any:
        return super().size(name)

    @_failing_like_a_disk()
    def delete(self, name: str) -> None:
        super().delete(name)
