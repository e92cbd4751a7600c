from hypothesis import HealthCheck, settings

# Here and not in conftest.py, so that trial gets the same seeded, quick runs as pytest.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
