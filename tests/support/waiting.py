"""Waiting for what another process or thread does."""

import time


def wait_until(condition, timeout=90, step=0.05):
    deadline = time.monotonic() + timeout
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(step)
    return found
