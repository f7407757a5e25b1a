from itertools import pairwise

from flows.demo.story import MONTHS, invented_sites
from reports.edition.periods import FEWEST_MOVERS


def test_the_fade_is_too_slow_for_any_month_to_show_but_not_for_the_year():
    sites = invented_sites()
    counts = [sum("fbml" in site.traits_in(month) for site in sites) for month in MONTHS]
    assert all(0 <= before - after < FEWEST_MOVERS for before, after in pairwise(counts))
    assert counts[0] - counts[-1] >= 2 * FEWEST_MOVERS
