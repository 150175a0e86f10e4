import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="configuration",
            name="earlier_steps",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="configuration",
            name="engine",
            field=models.CharField(default="", max_length=16),
        ),
        migrations.AddField(
            model_name="configuration",
            name="map_only",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="configuration",
            name="params",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="configuration",
            name="repeat",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="configuration",
            name="side_files",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="configuration",
            name="skip_header",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="configuration",
            name="step_name",
            field=models.CharField(default="step1", max_length=64),
        ),
        migrations.AddField(
            model_name="configuration",
            name="until_zero",
            field=models.CharField(default="", max_length=200),
        ),
        migrations.AddField(
            model_name="job",
            name="application",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="earlier_steps",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="job",
            name="engine",
            field=models.CharField(default="", max_length=16),
        ),
        migrations.AddField(
            model_name="job",
            name="fingerprint",
            field=models.CharField(db_index=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="job",
            name="is_step",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="map_only",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="on_cluster",
            field=models.BooleanField(db_index=True, default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="params",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="job",
            name="repeat",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="job",
            name="rounds",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="job",
            name="side_files",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="job",
            name="skip_header",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="step_name",
            field=models.CharField(default="step1", max_length=64),
        ),
        migrations.AddField(
            model_name="job",
            name="until_zero",
            field=models.CharField(default="", max_length=200),
        ),
        migrations.AlterField(
            model_name="configuration",
            name="sort",
            field=models.CharField(default="alphabetic", max_length=32),
        ),
        migrations.AlterField(
            model_name="job",
            name="sort",
            field=models.CharField(default="alphabetic", max_length=32),
        ),
        migrations.CreateModel(
            name="StepLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "job",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="links", to="jobs.job"),
                ),
                (
                    "step",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="uses", to="jobs.job"),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("job", "number"), name="one_for_each_step")],
            },
        ),
    ]
