"""Writing a file whole."""

import errno
import itertools
import os
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from interrupts import ctrl_c_at

from ecs_platforms._files import write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs permissions, links and pipes")


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot replace a file that is being read")
def test_threads_that_write_one_file_leave_it_whole(tmp_path):
    def write(number):
        write_atomically(tmp_path / "slot", bytes([number % 256]) * 10_000)
        data = (tmp_path / "slot").read_bytes()
        return len(data), len(set(data))

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(write, range(400))) == {(10_000, 1)}
    assert names(tmp_path) == ["slot"]


def test_a_failure_names_the_target_and_not_the_draft(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        write_atomically(tmp_path / "missing" / "slot", b"")
    assert caught.value.filename == str(tmp_path / "missing" / "slot")


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    write_atomically(tmp_path / "slot", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(type(failure)):
        write_atomically(tmp_path / "slot", b"new")
    assert (names(tmp_path), (tmp_path / "slot").read_bytes()) == (["slot"], b"old")


def test_ctrl_c_at_any_line_of_ours_or_of_pythons_is_not_turned_into_an_error(tmp_path):
    for line in itertools.count():
        (tmp_path / "slot").write_bytes(b"old")
        try:
            with ctrl_c_at(line, under=""):
                write_atomically(tmp_path / "slot", b"new")
            break
        except KeyboardInterrupt:
            assert (tmp_path / "slot").read_bytes() in (b"old", b"new")
            assert names(tmp_path) == ["slot"]
    assert line > 20


@posix
def test_the_draft_of_a_private_file_is_private(tmp_path, monkeypatch):
    (tmp_path / "slot").touch(0o600)
    modes = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: modes.append(os.fstat(descriptor).st_mode))
    write_atomically(tmp_path / "slot", b"secret")
    assert list(map(stat.S_IMODE, modes)) == [0o600]


@posix
def test_the_longest_name_can_be_written(tmp_path):
    write_atomically(tmp_path / ("a" * 255), b"")
    assert names(tmp_path) == ["a" * 255]


@posix
def test_a_new_file_follows_the_umask_and_an_old_one_keeps_its_permissions(tmp_path):
    path, before = tmp_path / "slot", os.umask(0o027)
    try:
        write_atomically(path, b"")
    finally:
        os.umask(before)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    path.chmod(0o604)
    write_atomically(path, b"")
    assert stat.S_IMODE(path.stat().st_mode) == 0o604


@posix
def test_a_link_and_a_pipe_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to("slot")
    write_atomically(tmp_path / "link", b"ours")
    assert ((tmp_path / "link").is_symlink(), (tmp_path / "slot").read_bytes()) == (True, b"ours")
    os.mkfifo(tmp_path / "pipe")
    with ThreadPoolExecutor(1) as thread:
        read = thread.submit((tmp_path / "pipe").read_bytes)
        write_atomically(tmp_path / "pipe", b"ours")
    assert ((tmp_path / "pipe").is_fifo(), read.result()) == (True, b"ours")
