"""`nssurvey sql`: read-only SQL over every run and the history."""

import duckdb

from flows.commands.options import DATA, Data, Format
from flows.output import print_rows
from survey.errors import SurveyError
from survey.store.folder import DataFolder
from survey.store.query import open_survey


def command(query: str, *, data: Data = DATA, format: Format = "table") -> None:
    try:
        result = open_survey(DataFolder(data)).execute(query)
        print_rows([column[0] for column in result.description], iter(result.fetchone, None), format)
    except duckdb.Error as error:
        raise SurveyError(str(error)) from error
