from tests.support.faults import faults_met  # noqa: F401 - a fixture
