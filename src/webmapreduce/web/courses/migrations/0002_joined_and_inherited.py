from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("courses", "0001_courses")]

    operations = [
        migrations.AddField("membership", "joined", models.DateTimeField(null=True)),
        migrations.AddField("origin", "inherited", models.BooleanField(default=False)),
    ]
