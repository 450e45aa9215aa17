from django.urls import path

from webapp.intake import views as uploads

urlpatterns = [
    path("uploads/", uploads.upload_list, name="uploads"),
    path("uploads/new/", uploads.start, name="upload-start"),
    path("uploads/<int:pk>/", uploads.upload_page, name="upload"),
    path("uploads/<int:pk>/files/", uploads.add_files, name="upload-files"),
    path("uploads/<int:pk>/sample.jpg", uploads.sample, name="upload-sample"),
    path("uploads/<int:pk>/delete/", uploads.delete, name="upload-delete"),
]
