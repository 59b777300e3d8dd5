"""Train a model in the background."""

from tcexplore.ui import session
from tcexplore.ui.figures import likelihood_curve
from tcexplore.ui.links import link
from tcexplore.ui.markup import notice, section, title
from tcexplore.ui.training.forms import extension_form, training_form
from tcexplore.ui.training.jobs import show_trainings
from tcexplore.workspace.reports.about import describe_training

workspace = session.workspace()
title("Train a model", below="Training runs in the background. You can keep exploring, or close this page.")
if workspace.read_only:
    notice("This dashboard is read-only, so it cannot train.")
else:
    training_form(workspace)
show_trainings(workspace)
if workspace.models.by_id(session.model_id()):
    view = session.current()
    section(
        "How the open model was trained", describe_training(view), link("Check its quality", "diagnostics")
    )
    if not workspace.read_only:
        extension_form(workspace, view.entry)
    likelihood_curve(view.estimator.log_likelihood_trace_, key="stored-trace")
