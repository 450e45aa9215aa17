from django.urls import path

from webapp.intake import views as uploads
from webapp.intake.pages import cameras, lines, set_up

urlpatterns = [
    path("uploads/", uploads.upload_list, name="uploads"),
    path("uploads/new/", uploads.start, name="upload-start"),
    path("uploads/<int:pk>/", uploads.upload_page, name="upload"),
    path("uploads/<int:pk>/files/", uploads.add_files, name="upload-files"),
    path("uploads/<int:pk>/sample.jpg", uploads.sample, name="upload-sample"),
    path("uploads/<int:pk>/delete/", uploads.delete, name="upload-delete"),
    path("lines/", lines.line_list, name="lines"),
    path("lines/<int:pk>/next-lot/", lines.next_lot, name="next-lot"),
    path("lines/<int:pk>/end-lot/", lines.end_lot, name="end-lot"),
    path("admin/cameras/", cameras.camera_list, name="cameras"),
    path("admin/cameras/add/", cameras.add, name="camera-add"),
    path("admin/cameras/<int:pk>/", cameras.camera_page, name="camera"),
    path("admin/cameras/<int:pk>/edit/", cameras.edit, name="camera-edit"),
    path("admin/cameras/<int:pk>/token/", cameras.token, name="camera-token"),
    path("admin/cameras/<int:pk>/usual-look/", cameras.accept_look, name="camera-usual-look"),
    path("admin/cameras/<int:pk>/set-up/", set_up.set_up, name="camera-set-up"),
    path("admin/cameras/<int:pk>/try-pattern/", set_up.try_pattern, name="camera-try-pattern"),
]
