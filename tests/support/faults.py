"""Changes to a workspace that meet a fault, at one point after another. Run as a program; POSIX only.

    python -m support.faults HOME FOLDER

Each try is a forked child on its own copy of HOME in FOLDER. It prints a line of JSON for each.
"""

import itertools
import json
import os
import resource
import shutil
import signal
import sys
import traceback
from pathlib import Path
from unittest import mock

from support.corpora import themed_records
from support.evaluations import quick_run
from tcexplore.base.errors import StorageError
from tcexplore.model.settings import TrainingSettings
from tcexplore.recommend.answers import fit_scorer
from tcexplore.recommend.decisions import Decision
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.importing.storing import import_items
from tcexplore.workspace.models.opening import open_model
from tcexplore.workspace.recommending.ensembles import find_ensemble
from tcexplore.workspace.reviewing.reviews import list_reviews
from tcexplore.workspace.sharing.model_file import import_model
from tcexplore.workspace.topics.naming import name_topic
from tcexplore.workspace.training.models import train_model

MODEL_FILE = "shared.tcmodel"
_fitted = []


def only_review(workspace):
    (review,) = list_reviews(workspace)
    return review


def store_recommender(workspace):
    """Fitted once, since the faults are in the storing."""
    model = open_model(workspace, workspace.models.find("small"))
    if not _fitted:
        _fitted.append(fit_scorer(model, workspace.mesh(), "ensemble", threads=1))
    with mock.patch("tcexplore.workspace.recommending.ensembles.fit_scorer", return_value=_fitted[0]):
        find_ensemble(model)


CHANGES = {
    "recommender": store_recommender,
    "decide": lambda workspace: only_review(workspace).decide(0, {"D006801": Decision.REJECTED}),
    "import-model": lambda workspace: import_model(workspace, workspace.root / MODEL_FILE),
    "import": lambda workspace: import_items(workspace, "themes", themed_records(200)[150:], []),
    "train": lambda workspace: train_model(
        workspace, "themes", "small", TrainingSettings(topics=5, sweeps=12), replace=True
    ),
    "evaluate": lambda workspace: quick_run(workspace, methods=("frequency",)),
    "name": lambda workspace: name_topic(open_model(workspace, workspace.models.find("small")), 2, "Second"),
}
DONE, REFUSED, CRASHED = 0, 3, 4


def kill(point):
    """For real, just before this one of its renamings, or of every fourth file that it opens to write."""
    points, writes = itertools.count(), itertools.count()

    def hear(event, arguments):
        is_writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (event == "os.rename" or (is_writing and next(writes) % 4 == 3)) and next(points) == point:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(hear)


def fill_disk(point):
    """The system refuses to let any file grow past a size, as it does on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (4**point * 8, resource.RLIM_INFINITY))


def attempt(change, home, fault=lambda point: None, point=0):
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        fault(point)
        CHANGES[change](Workspace(home))
    except StorageError as error:
        os._exit(REFUSED if "Free some space" in str(error) else CRASHED)
    except BaseException:  # noqa: BLE001  (the child must never return into the parent's loop)
        traceback.print_exc()
        os._exit(CRASHED)
    os._exit(DONE)


def main(home, folder):
    warm = Workspace(shutil.copytree(home, folder / "warm"))
    for change in CHANGES.values():
        change(warm)  # The children then have nothing to import or compile.
    for change, fault in itertools.product(CHANGES, (kill, fill_disk)):
        for point in itertools.count():
            copy = shutil.copytree(home, folder / f"{change}-{fault.__name__}-{point}")
            code = attempt(change, copy, fault, point)
            print(
                json.dumps({"change": change, "fault": fault.__name__, "home": str(copy), "code": code}),
                flush=True,
            )
            if code in (DONE, CRASHED):
                break


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
