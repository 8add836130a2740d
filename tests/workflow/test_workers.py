"""The processes that run the steps."""

import pandas as pd
import pytest

from misclass.replication import workers

GRID = {"m": [5], "c": [0.0]}


@pytest.fixture
def idle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "_idle", [])
    yield workers._idle
    workers._dismiss()


def table1(table):
    workers.step("table1", ["log"], grid=GRID, table=table, evidence="evidence.json")


def test_a_worker_serves_until_it_fails_and_each_job_has_its_own_log(idle, tmp_path, capfd):
    table1("été.csv")
    (first,) = idle
    table1("second.csv")
    assert idle == [first]
    with pytest.raises(ChildProcessError, match="table1 failed"):
        table1("second.csv/below a file")
    assert "second.csv" in (tmp_path / "log").read_text()
    assert capfd.readouterr().err == (tmp_path / "log").read_text()
    table1("third.csv")
    assert (tmp_path / "log").read_text() == ""
    assert pd.read_csv("third.csv").equals(pd.read_csv("été.csv"))

    # As the system would, for want of memory.
    idle[0].kill()
    idle[0].wait()
    with pytest.raises(ChildProcessError, match="killed by signal 9"):
        table1("fourth.csv")


def test_a_worker_ends_with_its_input(idle):
    table1("table.csv")
    worker = idle.pop()
    assert worker.communicate(timeout=60) == ("", None)
    assert worker.returncode == 0
