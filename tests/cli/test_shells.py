"""What the command meets in a real shell: pipes, wildcards, quoting and a full disk."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.command import tcexplore
from tcexplore.base import shell
from tcexplore.base.shell import command_line, name_or_id

PROGRAM = [sys.executable, "-m", "tcexplore"]
NAMES = ["Heart failure", "Tom & Jerry's (2020); a,b <c> ^|", "Größe β", '$HOME %PATH% `x` "y" !z!\\', "-x"]


def ris(path, title):
    path.write_text(f"TY  - JOUR\nTI  - {title}\nER  - \n", encoding="utf-8")


def test_output_to_a_pipe_is_utf8_whatever_the_code_page(workspace):
    options = {"env": os.environ | {"PYTHONIOENCODING": "cp1252"}, "capture_output": True}
    renamed = subprocess.run([*PROGRAM, "rename", "model", "small", "β-Größe 病"], **options)
    assert renamed.stdout == "Renamed “small” to “β-Größe 病”.\n".encode()
    assert "“β-Größe 病”".encode() in subprocess.run([*PROGRAM, "delete", "model", "x"], **options).stderr


def test_wildcards_that_the_shell_left_are_expanded_in_order(tmp_path):
    (folder := tmp_path / "exports [1]").mkdir()
    for name in ("b[2].ris", "a.ris", "c.txt"):
        ris(folder / name, f"The paper in {name}")
    assert tcexplore("import", folder / "*.ris", "--corpus", "all", "--json").json["records"] == 2
    titles = [paper["title"] for paper in tcexplore("export", "all").lines]
    assert titles == ["The paper in a.ris", "The paper in b[2].ris"]
    missing = tcexplore("import", folder / "*.nbib", "--corpus", "none")
    assert missing.code == 1
    assert "No file matches" in missing.err


def test_a_command_for_one_file_takes_a_wildcard_only_if_it_names_one(workspace, tmp_path):
    assert tcexplore("export-model", "small", tmp_path / "a.tcmodel").code == 0
    assert tcexplore("import-model", tmp_path / "*.tcmodel", "--json").json["name"] == "small (2)"
    (tmp_path / "b.tcmodel").touch()
    assert "matches 2 files" in tcexplore("import-model", tmp_path / "*.tcmodel").err


def test_a_star_in_any_other_argument_stays_a_star(workspace, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ris(tmp_path / "diabetes.ris", "A paper")
    assert "“diabet*”" in tcexplore("rename", "model", "small", "diabet*").out


@pytest.mark.parametrize("name", NAMES)
def test_a_printed_command_pasted_into_this_systems_shell_names_the_same_corpus(workspace, name):
    workspace.corpora.rename(workspace.corpora.find("themes"), name)
    printed = command_line("export", name_or_id(name, workspace.corpora.find(name).id))
    echo = f'"{sys.executable}" -c "import json, sys; print(json.dumps(sys.argv[1:]))"'
    pasted = subprocess.run(printed.replace("tcexplore", echo, 1), shell=True, capture_output=True)
    assert len(tcexplore(*json.loads(pasted.stdout)).lines) == 160


def test_on_windows_names_get_double_quotes_or_give_way_to_the_id(monkeypatch):
    monkeypatch.setattr(shell, "_ON_WINDOWS", True)
    assert [command_line("complete", name_or_id(name, "id")) for name in NAMES] == [
        'tcexplore complete "Heart failure"',
        'tcexplore complete "Tom & Jerry\'s (2020); a,b <c> ^|"',
        'tcexplore complete "Größe β"',
        "tcexplore complete id",
        "tcexplore complete id",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="It takes Linux's device that is always full.")
@pytest.mark.parametrize("command", [["export", "themes"], ["corpora", "--json"]])
def test_output_to_a_full_disk_ends_in_one_message(workspace, command):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*PROGRAM, *command], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines() == [
        "Error: The output is incomplete: No space left on device. Free some space, then try again."
    ]


def test_a_reader_that_leaves_early_is_no_error_to_print(workspace):
    with subprocess.Popen(
        [*PROGRAM, "export", "themes"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as export:
        export.stdout.close()
        assert export.stderr.read() == b""
