"""How far a run is, for `nssurvey status` and for the progress bar."""
