from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("standings", "0006_unfiled")]

    operations = [
        migrations.AddField("finish", "difficulty", models.CharField(blank=True, db_default="", max_length=8)),
        migrations.AddField("finish", "solver_moves", models.PositiveIntegerField(db_default=0)),
    ]
