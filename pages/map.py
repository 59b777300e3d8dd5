"""The corpus in two dimensions. A lasso, a label or a filter picks out papers."""

from tcexplore.ui import session
from tcexplore.ui.exploring.filters import selection_bar, waits_for
from tcexplore.ui.exploring.paper_map import show_paper_map
from tcexplore.ui.exploring.results import show_results
from tcexplore.ui.markup import title
from tcexplore.workspace.papers.preparing import paper_map_job

view = session.current()
title("Paper map")
if not waits_for(paper_map_job(view)) and (selected := selection_bar(view)):
    show_paper_map(view, selected.selection)
    if selected.selection:
        show_results(view, selected)
