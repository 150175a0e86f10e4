import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("datasets", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("language", models.CharField(max_length=64)),
                ("mapper", models.TextField()),
                ("reducer", models.TextField()),
                ("combiner", models.TextField(default="")),
                ("combine_with_reducer", models.BooleanField(default=False)),
                ("input_paths", models.JSONField(default=list)),
                ("sort", models.CharField(default="alphabetic", max_length=16)),
                ("maps", models.PositiveIntegerField(null=True)),
                ("reduces", models.PositiveIntegerField(default=1)),
                ("footprint", models.PositiveBigIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("test", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("succeeded", "Succeeded"),
                            ("failed", "Failed"),
                            ("killed", "Killed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=16,
                    ),
                ),
                ("attempt", models.PositiveIntegerField(default=0)),
                ("crashes", models.PositiveIntegerField(default=0)),
                ("lease", models.DateTimeField(null=True)),
                ("kill_requested", models.BooleanField(default=False)),
                ("started", models.DateTimeField(null=True)),
                ("ended", models.DateTimeField(null=True)),
                ("progress", models.JSONField(default=dict)),
                ("counters", models.JSONField(default=dict)),
                ("measures", models.JSONField(default=dict)),
                ("notes", models.JSONField(default=list)),
                ("error", models.JSONField(null=True)),
                ("datasets", models.ManyToManyField(related_name="%(class)ss", to="datasets.dataset")),
                (
                    "output",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="made_by",
                        to="datasets.dataset",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="jobs", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("test", models.BooleanField()),
                ("time", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="submissions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Configuration",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("language", models.CharField(max_length=64)),
                ("mapper", models.TextField()),
                ("reducer", models.TextField()),
                ("combiner", models.TextField(default="")),
                ("combine_with_reducer", models.BooleanField(default=False)),
                ("input_paths", models.JSONField(default=list)),
                ("sort", models.CharField(default="alphabetic", max_length=16)),
                ("maps", models.PositiveIntegerField(null=True)),
                ("reduces", models.PositiveIntegerField(default=1)),
                ("footprint", models.PositiveBigIntegerField(default=0)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("current", models.BooleanField(default=True)),
                ("datasets", models.ManyToManyField(related_name="%(class)ss", to="datasets.dataset")),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="configurations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("current", True)), fields=("owner", "name"), name="one_current"
                    )
                ],
            },
        ),
    ]
