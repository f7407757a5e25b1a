"""What follows a report when nobody is watching: publishing it, pruning archives, and sending word."""
