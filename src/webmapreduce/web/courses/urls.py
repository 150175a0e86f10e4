from django.urls import path

from webmapreduce.web.courses.views import course, lab, people

urlpatterns = [
    path("courses", course.courses, name="courses"),
    path("courses/new", course.new_course, name="new_course"),
    path("invitations/<int:invitation_id>", course.answer, name="answer_invitation"),
    path("courses/<int:course_id>", course.home, name="course"),
    path("courses/<int:course_id>/settings", course.settings, name="course_settings"),
    path("courses/<int:course_id>/share", course.share, name="share"),
    path("courses/<int:course_id>/shared/<int:shared_id>/delete", course.unshare, name="unshare"),
    path("courses/<int:course_id>/lab", lab.lab, name="lab"),
    path("courses/<int:course_id>/jobs", lab.jobs, name="course_jobs"),
    path("courses/<int:course_id>/people", people.people, name="people"),
    path("courses/<int:course_id>/people/add", people.add, name="add_people"),
    path("courses/<int:course_id>/people/links", people.new_links, name="new_links"),
    path("courses/<int:course_id>/people/<int:member_id>", people.person, name="person"),
    path("courses/<int:course_id>/people/<int:member_id>/reset", people.reset, name="reset_member"),
    path("courses/<int:course_id>/people/<int:member_id>/remove", people.remove, name="remove_member"),
    path("courses/<int:course_id>/code", people.code, name="course_code"),
    path("courses/<int:course_id>/roster", people.preview_roster, name="preview_roster"),
    path("courses/<int:course_id>/roster/import", people.import_roster, name="import_roster"),
]
