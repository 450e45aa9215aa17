from django.urls import path

from webapp.rollout.views import using, versions

urlpatterns = [
    path("admin/models/", versions.version_list, name="models"),
    path("admin/models/upload/", versions.upload, name="model-upload"),
    path("admin/models/fine-tune/", versions.fine_tune, name="fine-tune"),
    path("admin/models/runs/<int:pk>/", versions.run_page, name="model-run"),
    path("admin/models/<int:pk>/", versions.version_page, name="model"),
    path("admin/models/<int:pk>/file/", versions.download, name="model-file"),
    path("admin/models/<int:pk>/promote/", using.promote, name="promote"),
    path("admin/models/<int:pk>/shadow/", using.start_trial, name="trial-start"),
    path("admin/models/<int:pk>/inspect-again/", using.inspect_again, name="inspect-again"),
    path("admin/models/changes/<int:pk>/roll-back/", using.roll_back, name="roll-back"),
    path("admin/models/lines/<int:pk>/follow-site/", using.follow_site, name="follow-site"),
    path("admin/models/trials/<int:pk>/", using.trial_page, name="trial"),
    path("admin/models/reinspections/<int:pk>/", using.reinspection, name="reinspection"),
]
