"""The layouts that the frontier may be tuned on."""

from benchmarks.layouts.tuning import everyday, institutional, specialist

LAYOUTS = (*everyday.LAYOUTS, *specialist.LAYOUTS, *institutional.LAYOUTS)
