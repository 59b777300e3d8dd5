"""Search and filter the papers of a corpus."""

from tcexplore.ui import session
from tcexplore.ui.exploring.filters import selection_bar
from tcexplore.ui.exploring.results import show_results
from tcexplore.ui.markup import title
from tcexplore.workspace.papers.preparing import text_index_job

view = session.current()
title("Papers")
if selected := selection_bar(view):
    text_index_job(view)  # It starts unseen, so that it is done by the time that someone searches.
    show_results(view, selected)
