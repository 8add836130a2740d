"""Fixtures that several folders of tests share."""

import gc

import pytest
from workflow_project import EVERY_STUDY, Project

# As in the commands: the collector would otherwise keep walking every imported module.
gc.set_threshold(200_000)


@pytest.fixture(scope="session")
def replicated(tmp_path_factory):
    """The folder of a tiny finished run of every study, on an oddly named and a discrete model."""
    project = Project.create(tmp_path_factory.mktemp("replicated") / "project")
    project.configure(EVERY_STUDY)
    project.quickly()
    return project.folder


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Send the tests that share a run to one worker, so that it is made once.

    Those that make a run of their own go first, or one worker would finish on them alone.
    """
    items.sort(key=lambda item: "fresh" not in getattr(item, "fixturenames", ()))
    for item in items:
        for run in {"small_run", "replicated"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.xdist_group(run))
