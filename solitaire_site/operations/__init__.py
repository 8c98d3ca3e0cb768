"""What a host runs or relies on: start-up, backups and `doctor`."""
