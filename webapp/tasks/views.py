from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from webapp.accounts.access import current_user
from webapp.tasks import queue
from webapp.tasks.models import Task


def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """The bar that a page polls. The page is loaded again when the task has ended."""
    task = get_object_or_404(Task.objects.defer("result"), pk=pk)
    if not task.is_open:
        return HttpResponse(status=204, headers={"HX-Refresh": "true"})
    return render(request, "tasks/progress.html", {"task": task})


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    user = current_user(request)
    tasks = Task.objects.exclude(user=None) if user.is_staff else Task.objects.filter(user=user)
    queue.cancel(get_object_or_404(tasks, pk=pk))
    return HttpResponse(status=204, headers={"HX-Refresh": "true"})
