from django.apps import AppConfig
from django.db.models.signals import post_delete


class AssignmentsConfig(AppConfig):
    name = "webmapreduce.web.assignments"

    def ready(self) -> None:
        from webmapreduce.web.assignments import cases
        from webmapreduce.web.assignments.models import Case
        from webmapreduce.web.datasets import store

        store.renaming.connect(cases.refuse_change)
        store.removing.connect(cases.refuse_change)
        post_delete.connect(cases.discard_files, Case)
