"""Running `nssurvey` as a user does."""

import json
import subprocess
import sys
from pathlib import Path

NSSURVEY = str(Path(sys.executable).with_name("nssurvey"))


def nssurvey(*arguments, check=True, timeout=120, **options):
    result = subprocess.run(
        [NSSURVEY, *map(str, arguments)], capture_output=True, text=True, timeout=timeout, **options
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert not check or result.returncode == 0, result.stderr
    return result


def sql(folder, query):
    """The rows of a query, as dictionaries."""
    return json.loads(nssurvey("sql", "--data", folder.root, "--format", "json", query).stdout)
