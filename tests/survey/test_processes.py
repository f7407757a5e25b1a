import subprocess
import sys

PARENT = """
import os, time
from concurrent.futures import ProcessPoolExecutor
from survey.processes import die_with_parent
pool = ProcessPoolExecutor(2, initializer=die_with_parent)
pool.submit(time.sleep, 30)
print(pool.submit(os.getpid).result(), flush=True)
time.sleep(30)
"""


def test_workers_die_with_a_parent_that_is_killed():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        parent.kill()
        parent.communicate(timeout=10)  # the pipe closes when the last worker has gone
