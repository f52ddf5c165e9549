from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.server", "tests.support.valkey", "tests.support.rewinds"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
