from django.urls import path

from webmapreduce.web.assignments.views import authoring, results, working

urlpatterns = [
    path("courses/<int:course_id>/assignments/new", authoring.new, name="new_assignment"),
    path("gallery/assign", authoring.assign_example, name="assign_example"),
    path("assignments/<int:assignment_id>/edit", authoring.edit, name="edit_assignment"),
    path("assignments/<int:assignment_id>/delete", authoring.delete, name="delete_assignment"),
    path("assignments/<int:assignment_id>/inputs", authoring.inputs, name="inputs"),
    path("assignments/<int:assignment_id>/inputs/add", authoring.add_input, name="add_input"),
    path("assignments/<int:assignment_id>/inputs/<int:case_id>.zip", authoring.download_input, name="download_input"),
    path("assignments/<int:assignment_id>/inputs/<int:case_id>/delete", authoring.delete_input, name="delete_input"),
    path("assignments/<int:assignment_id>", working.assignment_page, name="assignment"),
    path("assignments/<int:assignment_id>/workbench", working.workbench, name="assignment_workbench"),
    path("assignments/<int:assignment_id>/send", working.send, name="send_work"),
    path("work/<int:work_id>", working.work_page, name="work"),
    path("work/<int:work_id>/result", working.result, name="work_result"),
    path("work/<int:work_id>/regrade", results.regrade_one, name="regrade_work"),
    path("assignments/<int:assignment_id>/results", results.results, name="results"),
    path("assignments/<int:assignment_id>/regrade", results.regrade, name="regrade"),
    path("assignments/<int:assignment_id>/extend", results.extend, name="extend"),
    path("assignments/<int:assignment_id>/grades.csv", results.assignment_grades, name="assignment_grades"),
    path("courses/<int:course_id>/grades.csv", results.course_grades, name="course_grades"),
]
