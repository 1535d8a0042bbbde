"""The one error family of the project."""


class MlpError(ValueError):
    """Something the user can put right. The message says what is wrong and what to do."""
