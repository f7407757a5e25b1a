"""What the analysis of one document may cost, and what is recorded when it costs more."""

from survey.records import Analysis

# A document is allowed the first figure, and the second for each megabyte that it has once inflated.
SECONDS, SECONDS_PER_MB = 5, 1  # of CPU time, so that a busy machine gives the same result
MEMORY_MB, MEMORY_PER_MB = 500, 30

MOST_STOPPED = 3  # documents of one site
GIVEN_UP = Analysis(
    "out_of_time", f"the site was stopped after {MOST_STOPPED} documents that were too costly to analyse"
)

STOPPED = "its analysis was stopped: "


def was_stopped(analysis: Analysis) -> bool:
    """Whether the document crashed its analyser or overran these limits."""
    return analysis.outcome == "over_limit" and (analysis.detail or "").startswith(STOPPED)


def is_final(analysis: Analysis) -> bool:
    """Whether a rebuild takes this from the archive, and does not analyse the response again."""
    return was_stopped(analysis) or analysis == GIVEN_UP
