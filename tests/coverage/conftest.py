from scratch_project import project  # noqa: F401
