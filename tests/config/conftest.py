from scratch_project import project, toy  # noqa: F401
