from django.urls import path

from webapp.evaluation.views import batch, evaluation, export, gallery, new_batch

urlpatterns = [
    path("batches/", batch.batch_list, name="batches"),
    path("batches/new/", new_batch.start, name="batch-start"),
    path("batches/from-boards/", new_batch.from_boards, name="batch-from-boards"),
    path("batches/<int:pk>/", batch.batch_page, name="batch"),
    path("batches/<int:pk>/files/", new_batch.add_files, name="batch-files"),
    path("batches/<int:pk>/read/", new_batch.read, name="batch-read"),
    path("batches/<int:pk>/delete/", batch.delete, name="batch-delete"),
    path("batches/<int:pk>/export/", export.export, name="batch-export"),
    path("batches/images/<int:pk>.jpg", batch.picture, name="labelled-picture"),
    path("quality/", evaluation.quality, name="quality"),
    path("quality/<int:pk>/", evaluation.evaluation_page, name="evaluation"),
    path("quality/<int:pk>/thresholds/", evaluation.save_thresholds, name="thresholds"),
    path("quality/<int:pk>/defects/", gallery.gallery, name="gallery"),
    path("quality/<int:pk>/images/<int:image>/", gallery.image_page, name="evaluated-image"),
    path("quality/<int:pk>/boards/", gallery.graded_boards, name="graded-boards"),
]
