"""The background tasks behind the exploring pages. `corpus` names the model's corpus, which they read."""

from typing import Any

from tcexplore.base.progress import Progress
from tcexplore.corpus.heading_details import has_heading_details, store_heading_details
from tcexplore.corpus.text_index import has_text_index, store_text_index
from tcexplore.explore.paper_map import store_paper_map
from tcexplore.explore.selection import Selection, select
from tcexplore.workspace.corpora.subsets import store_rows
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.models.opening import open_model, pinned_corpus

INDEX_TEXT, MAP_PAPERS, SAVE_SELECTION = (
    "exploring:index_text",
    "exploring:map_papers",
    "exploring:save_selection",
)


def index_text(workspace: Workspace, progress: Progress, corpus: str, model: str) -> dict[str, Any]:
    papers = open_model(workspace, workspace.models.require_id(model)).corpus
    if not has_heading_details(papers):
        store_heading_details(papers, progress)
    if not has_text_index(papers):
        store_text_index(papers, progress)
    return {}


def map_papers(workspace: Workspace, progress: Progress, corpus: str, model: str) -> dict[str, Any]:
    store_paper_map(open_model(workspace, workspace.models.require_id(model)), progress)
    return {}


def save_selection(
    workspace: Workspace,
    progress: Progress,
    corpus: str,
    model: str,
    name: str,
    selection: dict[str, str],
    description: str,
) -> dict[str, Any]:
    entry = workspace.models.require_id(model)
    rows = select(open_model(workspace, entry), workspace.mesh(), Selection.read(selection)).rows
    stored = store_rows(workspace, pinned_corpus(workspace, entry), name, rows, description, progress)
    return {"corpus": stored.id}
