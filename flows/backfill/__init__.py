"""`nssurvey backfill`: its options, plan, flow and status."""
