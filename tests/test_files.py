"""Writing a file whole, and clearing away the drafts of killed writes."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext

import pytest

from ecs_platforms._drafts import draft_path
from ecs_platforms._files import open_atomically, write_atomically

WRITER = """
import sys
from ecs_platforms._files import open_atomically
with open_atomically(sys.argv[1]) as file:
    file.write(b"theirs")
    print("writing", flush=True)
    sys.stdin.read()
"""


@contextmanager
def writer(target):
    """Yield a process in the middle of a write, which it finishes when the block ends."""
    command = [sys.executable, "-c", WRITER, target]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "writing\n"
        yield process


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def age(path, hours):
    os.utime(path, (time.time() - 3600 * hours,) * 2)


def test_a_write_clears_the_drafts_of_killed_writes(tmp_path):
    target = tmp_path / "slot"
    with writer(target), writer(target) as second, writer(target) as third:
        for process in (second, third):
            process.kill()
            process.wait()
    assert len(names(tmp_path)) == 3
    if sys.platform == "win32":  # where a draft is safe for its first minute
        for path in tmp_path.iterdir():
            age(path, 1)
    write_atomically(target, b"ours")
    assert (names(tmp_path), target.read_bytes()) == (["slot"], b"ours")


def test_the_draft_of_a_running_process_is_kept_however_old(tmp_path):
    target = tmp_path / "slot"
    with writer(target) as process:
        [draft] = tmp_path.iterdir()
        age(draft, 1000)
        write_atomically(target, b"ours")
        assert draft.exists()
    assert (process.returncode, names(tmp_path), target.read_bytes()) == (0, ["slot"], b"theirs")


def test_the_draft_of_a_write_in_this_process_is_kept(tmp_path):
    with open_atomically(tmp_path / "slot") as file:
        file.write(b"outer")
        write_atomically(tmp_path / "slot", b"inner")
    assert (names(tmp_path), (tmp_path / "slot").read_bytes()) == (["slot"], b"outer")


@pytest.mark.skipif(sys.platform == "win32", reason="it cannot replace a file that is being read")
def test_threads_that_write_one_file_leave_it_whole(tmp_path):
    def write(number):
        write_atomically(tmp_path / "slot", bytes([number % 256]) * 10_000)
        data = (tmp_path / "slot").read_bytes()
        return len(data), len(set(data))

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(write, range(400))) == {(10_000, 1)}
    assert names(tmp_path) == ["slot"]


def test_only_old_drafts_of_the_first_release_go(tmp_path):
    theirs = [".notes.tmp", "0123456789abcdef.tmp", ".0123456789abcdef.tmp.bak", ".slot.tmp", "slot.tmp"]
    abandoned, recent = ".0123456789abcdef.tmp", ".fedcba9876543210.tmp"
    for name in (*theirs, abandoned, recent):
        (tmp_path / name).touch()
        age(tmp_path / name, 2 if name == recent else 48)
    write_atomically(tmp_path / "slot", b"")
    assert names(tmp_path) == sorted([*theirs, recent, "slot"])


@pytest.mark.skipif(os.name != "posix", reason="makes a link and a pipe")
def test_what_is_no_plain_file_is_no_draft(tmp_path):
    target = tmp_path / "slot"
    (tmp_path / "diary").write_text("mine")
    draft_path(target, 0).symlink_to("diary")
    draft_path(target, 1).mkdir()
    os.mkfifo(draft_path(target, 2))
    before = names(tmp_path)
    write_atomically(target, b"ours")
    assert (names(tmp_path), (tmp_path / "diary").read_text()) == ([*before, "slot"], "mine")


def test_a_write_does_not_read_all_of_a_huge_folder(tmp_path, monkeypatch):
    (tmp_path / "other").touch()
    [entry] = os.scandir(tmp_path)
    entries = iter([entry] * 100_000)
    draft_path(tmp_path / "slot", 0).touch()
    age(draft_path(tmp_path / "slot", 0), 1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", lambda folder: nullcontext(entries))
        write_atomically(tmp_path / "slot", b"")
    assert len(list(entries)) >= 99_000
    assert names(tmp_path) == ["other", "slot"]


def test_a_failure_names_the_target_and_not_the_draft(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        write_atomically(tmp_path / "missing" / "slot", b"")
    assert caught.value.filename == str(tmp_path / "missing" / "slot")
