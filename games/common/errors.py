class Refused(Exception):
    """A request that cannot be met. `code` is for programs and `message` for people."""

    def __init__(self, code: str, message: str, status: int = 409) -> None:
        super().__init__(code, message, status)
        self.code = code
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return self.message
