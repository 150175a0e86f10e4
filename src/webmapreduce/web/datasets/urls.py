from django.urls import path

from webmapreduce.web.datasets import views

urlpatterns = [
    path("datasets", views.datasets, name="datasets"),
    path("datasets/upload", views.upload, name="upload"),
    path("datasets/complete", views.complete_path, name="complete_path"),
    path("datasets/<int:dataset_id>", views.dataset, name="dataset"),
    path("datasets/<int:dataset_id>/download", views.download, name="download_dataset"),
    path("datasets/<int:dataset_id>/rename", views.rename, name="rename_dataset"),
    path("datasets/<int:dataset_id>/delete", views.delete, name="delete_dataset"),
]
