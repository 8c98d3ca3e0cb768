from django.db import models


class KeptFile(models.Model):
    """A copy of a file of the data folder, so that it reaches every backup and every other machine of the site."""

    name = models.CharField(max_length=255, primary_key=True)  # its path in the folder
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
