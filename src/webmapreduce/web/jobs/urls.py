from django.urls import path

from webmapreduce.web.jobs.views import configurations, flow, gallery, history, job, output, workbench

urlpatterns = [
    path("", workbench.workbench, name="workbench"),
    path("send", workbench.send, name="send"),
    path("source", workbench.decode_source, name="decode_source"),
    path("import", workbench.import_pipeline, name="import_pipeline"),
    path("gallery", gallery.gallery, name="gallery"),
    path("jobs", history.history, name="history"),
    path("jobs/<int:job_id>", job.job_page, name="job"),
    path("jobs/<int:job_id>/result", job.result, name="result"),
    path("jobs/<int:job_id>/kill", job.kill, name="kill"),
    path("jobs/<int:job_id>/delete", job.delete, name="delete_job"),
    path("jobs/<int:job_id>/flow", flow.flow, name="flow"),
    path("jobs/<int:job_id>/output", output.output, name="output"),
    path("jobs/<int:job_id>/output.tsv", output.download, {"csv": False}, name="output_tsv"),
    path("jobs/<int:job_id>/output.csv", output.download, {"csv": True}, name="output_csv"),
    path("jobs/<int:job_id>/pipeline.toml", job.export, name="export_job"),
    path("storage", history.storage, name="storage"),
    path("storage/delete-tests", history.delete_tests, name="delete_tests"),
    path("configurations", configurations.configurations, name="configurations"),
    path("configurations/<int:configuration_id>", configurations.versions, name="versions"),
    path("configurations/<int:configuration_id>/pipeline.toml", configurations.export, name="export_configuration"),
    path("configurations/<int:configuration_id>/restore", configurations.restore, name="restore"),
    path("configurations/<int:configuration_id>/delete", configurations.delete, name="delete_configuration"),
]
