from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("assignments", "0001_courses")]

    operations = [
        migrations.RenameField("assignment", "example", "examples"),
        migrations.AlterField("assignment", "examples", models.TextField(default="")),
    ]
