import subprocess
import sys

import pytest

# 65 is PR_SET_MDWE, which is what systemd's MemoryDenyWriteExecute comes to.
HARDENED = """
import ctypes, sys
if sys.platform != "linux" or ctypes.CDLL(None).prctl(65, 1, 0, 0, 0):
    sys.exit(77)
from survey.analysis.markup.search import sweep
print(sweep(rb"<b>").sub(b"<i>", b"a<b>c").decode())
"""


def test_a_sweep_works_where_machine_code_may_not_be_written():
    result = subprocess.run([sys.executable, "-c", HARDENED], capture_output=True, text=True)
    if result.returncode == 77:
        pytest.skip("this system cannot forbid it")
    assert (result.stdout, result.stderr) == ("a<i>c\n", "")
