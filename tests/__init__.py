from pathlib import Path

from hypothesis import HealthCheck, settings

# A file of each stored format, as a release wrote it.
SAMPLES = Path(__file__).with_name("samples")

# Here and not in conftest.py, so that trial gets the same seeded, quick runs as pytest.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
