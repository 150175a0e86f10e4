import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0001_courses"),
        ("datasets", "0003_courses"),
        ("jobs", "0002_pipelines"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="course",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="jobs", to="courses.course"
            ),
        ),
        migrations.CreateModel(
            name="SharedConfiguration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("engine", models.CharField(default="", max_length=16)),
                ("earlier_steps", models.JSONField(default=list)),
                ("step_name", models.CharField(default="step1", max_length=64)),
                ("language", models.CharField(max_length=64)),
                ("mapper", models.TextField()),
                ("reducer", models.TextField()),
                ("map_only", models.BooleanField(default=False)),
                ("combiner", models.TextField(default="")),
                ("combine_with_reducer", models.BooleanField(default=False)),
                ("input_paths", models.JSONField(default=list)),
                ("skip_header", models.BooleanField(default=False)),
                ("sort", models.CharField(default="alphabetic", max_length=32)),
                ("maps", models.PositiveIntegerField(null=True)),
                ("reduces", models.PositiveIntegerField(default=1)),
                ("params", models.JSONField(default=dict)),
                ("side_files", models.JSONField(default=dict)),
                ("repeat", models.PositiveIntegerField(default=1)),
                ("until_zero", models.CharField(default="", max_length=200)),
                ("footprint", models.PositiveBigIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "course",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="configurations", to="courses.course"
                    ),
                ),
                ("datasets", models.ManyToManyField(related_name="%(class)ss", to="datasets.dataset")),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
