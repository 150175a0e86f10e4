import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0001_courses"),
        ("datasets", "0002_description"),
    ]

    operations = [
        migrations.AddField(
            model_name="dataset",
            name="course",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="datasets", to="courses.course"
            ),
        ),
    ]
