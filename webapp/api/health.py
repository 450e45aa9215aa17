from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from webapp.registry.models import ModelVersion


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    """Ready means that the database answers and is set up. Scans are accepted without the broker."""
    try:
        ready = ModelVersion.objects.filter(active=True).exists()
    except DatabaseError:
        ready = False
    return JsonResponse({"ready": ready}, status=200 if ready else 503)
