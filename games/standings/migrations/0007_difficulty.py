from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("standings", "0006_unfiled")]

    operations = [
        migrations.AddField("finish", "difficulty", models.CharField(blank=True, db_default="", max_length=8))
    ]
