from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_matches_and_notices")]

    operations = [
        migrations.AddField(model_name="resetrequest", name="tries", field=models.PositiveSmallIntegerField(default=0)),
    ]
