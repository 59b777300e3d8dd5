"""The warning on every page that counts predicted headings."""

from tcexplore.ui.markup import notice
from tcexplore.workspace.models.opening import OpenModel
from tcexplore.workspace.reports.about import predicted_warning


def predicted_notice(view: OpenModel) -> None:
    if warning := predicted_warning(view):
        notice(warning, "warning")
