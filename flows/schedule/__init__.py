"""`nssurvey schedule`: a survey whenever one is owed."""
