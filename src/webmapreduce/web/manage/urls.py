from django.urls import path

from webmapreduce.web.manage import views

app_name = "manage"
urlpatterns = [
    path(route, views.for_administrators(view), name=view.__name__)
    for route, view in (
        ("", views.jobs),
        ("users", views.users),
        ("users/<int:user_id>", views.user),
        ("users/<int:user_id>/reset", views.reset),
        ("keys", views.keys),
        ("keys/<int:key_id>/delete", views.delete_key),
        ("datasets", views.datasets),
        ("courses", views.courses),
        ("courses/<int:course_id>.zip", views.export_course),
        ("courses/<int:course_id>/remove", views.remove_course),
    )
]
