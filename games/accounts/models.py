from django.db import models

from games.clock import now_ms


class Receipt(models.Model):
    """The answer to a form, for when the same form comes again. Only that form can unseal it."""

    digest = models.CharField(max_length=64, primary_key=True)
    sealed = models.BinaryField(null=True)  # null while the first is being answered
    created_at = models.BigIntegerField(default=now_ms, db_index=True)

    def __str__(self) -> str:
        return f"Receipt {self.digest[:8]}"
