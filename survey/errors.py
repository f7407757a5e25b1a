"""The one exception that a user is meant to read."""


class SurveyError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
