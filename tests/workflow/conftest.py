"""A copy of the project that tests may edit, and one small finished run of it."""

import pytest
from workflow_project import SMALL, Project


@pytest.fixture(scope="session")
def small_run(tmp_path_factory):
    """A finished run, which tests copy and never edit."""
    project = Project.create(tmp_path_factory.mktemp("small_run") / "project")
    project.configure(SMALL)
    project.output = project.replicate("--cores", "2").stdout
    return project


@pytest.fixture
def finished(small_run, tmp_path):
    return small_run.copy(tmp_path / "project")


@pytest.fixture
def fresh(tmp_path):
    return Project.create(tmp_path / "project")
