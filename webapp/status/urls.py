from django.urls import path

from webapp.status import views
from webapp.status.first_steps import first_steps

urlpatterns = [
    path("admin/first-steps/", first_steps, name="first-steps"),
    path("status/", views.status, name="status"),
    path("metrics", views.metrics, name="metrics"),
]
