from django.db import models


class FollowUp(models.Model):
    """A call of a task that has yet to finish. See `tasks`."""

    task = models.CharField(max_length=40)
    arguments = models.JSONField()
    due_at = models.BigIntegerField(db_index=True)  # when any server may take it over
