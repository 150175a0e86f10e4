from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "webmapreduce.web.jobs"

    def ready(self) -> None:
        from webmapreduce.web.datasets import store
        from webmapreduce.web.jobs import arranged, inputs

        store.renaming.connect(inputs.follow_rename)
        store.removing.connect(inputs.refuse_if_in_use)
        store.removing.connect(arranged.forget)
