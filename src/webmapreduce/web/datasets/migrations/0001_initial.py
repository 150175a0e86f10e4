import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Dataset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("stored", "Stored"),
                            ("typed", "Typed"),
                            ("mounted", "Mounted"),
                            ("output", "Output"),
                        ],
                        max_length=8,
                    ),
                ),
                ("path", models.CharField(max_length=255, unique=True)),
                ("location", models.TextField()),
                ("encoding", models.CharField(default="utf-8", max_length=32)),
                ("size", models.PositiveBigIntegerField()),
                ("footprint", models.PositiveBigIntegerField(default=0)),
                ("lines", models.PositiveBigIntegerField()),
                ("files", models.PositiveIntegerField()),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="datasets",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
