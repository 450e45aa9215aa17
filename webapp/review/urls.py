from django.urls import path

from webapp.review import views

urlpatterns = [
    path("review/", views.review_queue, name="review"),
    path("review/next/", views.next_board, name="review-next"),
    path("boards/<int:pk>/correct/", views.correct, name="correct"),
    path("boards/<int:pk>/override/", views.override, name="override"),
]
