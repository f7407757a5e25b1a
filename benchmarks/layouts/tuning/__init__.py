"""The layouts that `survey/crawl/jobs/variety.py` may be tuned on."""

from benchmarks.layouts.tuning import everyday, specialist

LAYOUTS = (*everyday.LAYOUTS, *specialist.LAYOUTS)
