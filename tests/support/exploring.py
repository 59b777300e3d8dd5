"""A made-up corpus with enough papers a year for trends, and a workspace with its model and paper map."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path

from support.corpora import themed_records
from tcexplore.corpus.record import Heading
from tcexplore.explore.paper_map import store_paper_map
from tcexplore.explore.words import topic_given_word
from tcexplore.model.settings import TrainingSettings
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model
from tcexplore.workspace.training.models import train_model

BREAST, TAMOXIFEN, NEOPLASMS = "D001943", "D013629", "D009369"
INSULIN, GLUCOSE, INFARCTION, INFLUENZA = "D007328", "D001786", "D009203", "D007251"
THEME_ROWS = {
    name: set(range(at, 400, 4)) for at, name in enumerate(["breast", "diabetes", "heart", "virus"])
}
_RISING = [2000] * 5 + [2001] * 10 + [2002] * 20 + [2003] * 30 + [2004] * 35


def dated_records():
    """100 papers a theme from 2000 to 2004: the virus theme rises, the heart theme falls, the rest stay.

    Row 0 is alone in 1990 and has a rare phrase. Row 4 has no headings, and row 8 only a broader one.
    """
    records = themed_records(400)
    for row, record in enumerate(records):
        steady, turn = 2000 + row // 4 % 5, row // 4
        record.year = [steady, steady, 4004 - _RISING[turn], _RISING[turn]][row % 4]
    records[0].year = 1990
    records[0].abstract += " Blocking NF-κB signalling helps in HER2-positive disease."
    records[4].headings = ()
    records[8].headings = (Heading(NEOPLASMS, "Neoplasms"),)
    return records


def add_model(workspace, name, records, topics, *, mapped=True):
    store_corpus(workspace, name, records, {"sources": []})
    entry = train_model(workspace, name, name, TrainingSettings(topics=topics, sweeps=60, seed=1))
    model = open_model(workspace, entry)
    if mapped:
        store_paper_map(model)
    return model


@cache
def dated_model():
    """Shared: copy `dated_home()` before changing anything."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return add_model(Workspace(folder), "dated", dated_records(), 4)


def dated_home() -> Path:
    return dated_model().folder.parents[2]


def topic_of(word):
    return int(topic_given_word(dated_model(), word).argmax()) + 1
