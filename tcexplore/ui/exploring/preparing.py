"""Work that is done once for a corpus or a model, in the background, when a page first needs it."""

from tcexplore.corpus.heading_details import has_heading_details
from tcexplore.corpus.text_index import has_text_index
from tcexplore.explore.paper_map import has_paper_map
from tcexplore.ui import session
from tcexplore.ui.job_panel import show_needed_job
from tcexplore.ui.markup import caption, notice
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.tasks.exploring import INDEX_TEXT, MAP_PAPERS
from tcexplore.workspace.untyped_jobs import needed_job

# So few papers are indexed sooner than a job could start.
_INDEXED_ON_THE_SPOT = 1500


def job_arguments(view: OpenModel) -> dict[str, str]:
    return {"corpus": view.corpus_entry.name, "model": view.entry.id}


def text_index_is_ready(view: OpenModel, *, wait: bool) -> bool:
    """Without `wait`, the work starts unseen, so that it is done by the time that someone searches."""
    corpus, workspace = view.corpus, session.workspace()
    if len(corpus) <= _INDEXED_ON_THE_SPOT or workspace.read_only:
        return True
    if has_text_index(corpus) and has_heading_details(corpus):
        return True
    job = needed_job(workspace, INDEX_TEXT, "Preparing the full-text search", job_arguments(view))
    if wait:
        _show(job)
    return False


def paper_map_is_ready(view: OpenModel) -> bool:
    if has_paper_map(view):
        return True
    if (workspace := session.workspace()).read_only:
        notice("This dashboard is read-only, and has no map yet. Open this page once without --read-only.")
    else:
        _show(needed_job(workspace, MAP_PAPERS, "Making the paper map", job_arguments(view)))
    return False


def _show(job: Job) -> None:
    show_needed_job(job)
    if job.status.is_active:
        caption("This happens only once. The other pages work meanwhile, and this one opens by itself.")
