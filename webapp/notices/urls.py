from django.urls import path

from webapp.notices import views

urlpatterns = [path("alerts/", views.alerts, name="alerts")]
