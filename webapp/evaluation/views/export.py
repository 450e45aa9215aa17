"""A batch, or some of its images, as a zip file that is written while it is sent."""

from collections.abc import Iterable, Iterator
from functools import partial
from io import BytesIO
from zipfile import ZipFile

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from detection.classes import in_usual_order
from detection.labels.export import EXPORTS, ExportImage, export_files
from webapp.accounts.access import qa_only
from webapp.evaluation.models import Batch, LabelledImage
from webapp.storage import read_stored

EXPORT_LABELS = {kind: label for kind, (label, _) in EXPORTS.items()}


@qa_only
def export(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    batch = get_object_or_404(Batch, pk=pk, confirmed_at__isnull=False)
    return export_response(batch, batch.images.all(), request.GET.get("export", ""))


def export_response(batch: Batch, images: QuerySet[LabelledImage], kind: str) -> StreamingHttpResponse:
    if kind not in EXPORTS:
        raise Http404

    def exported(image: LabelledImage) -> ExportImage:
        sample, read = image.sample(batch.mapping), partial(read_stored, image.file.name)
        return ExportImage(image.path, read, image.width_px, image.height_px, sample.classes, sample.outlines)

    classes = in_usual_order(batch.class_counts)
    members = export_files(kind, map(exported, images.defer("fingerprints").iterator()), classes)
    disposition = content_disposition_header(True, f"{slugify(str(batch), allow_unicode=True)}-{kind}.zip")
    return StreamingHttpResponse(_zipped(members), "application/zip", headers={"Content-Disposition": disposition})


class _Pipe(BytesIO):
    """Since it cannot tell its place, ZipFile writes each member once and never goes back."""

    def drain(self) -> bytes:
        written = self.getvalue()
        self.seek(0)
        self.truncate()
        return written

    def tell(self) -> int:
        raise OSError


def _zipped(members: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for name, data in members:
            archive.writestr(name, data)
            yield pipe.drain()
    yield pipe.drain()
