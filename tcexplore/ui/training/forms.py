"""The forms that start a training, or add sweeps to one."""

from dataclasses import asdict
from typing import Any

import streamlit as st
from markupsafe import Markup

from tcexplore.base.errors import SettingsError
from tcexplore.base.wording import counted
from tcexplore.model.settings import MAX_CHAINS, MAX_SEED, MAX_SWEEPS, MAX_TOPICS, PRESETS, TrainingSettings
from tcexplore.storage.shelf import SAMPLE, Entry
from tcexplore.ui import session
from tcexplore.ui.links import link
from tcexplore.ui.markup import caption, errors_as_notices
from tcexplore.ui.training.jobs import is_training
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.tasks.training import EXTEND, TRAIN
from tcexplore.workspace.training.models import check_model_name
from tcexplore.workspace.untyped_jobs import start_job

PRESET_NAMES = {"default": "Default (recommended)", "paper": "As in the paper (Bundschus et al. 2008)"}
DEFAULTS = TrainingSettings()


def start(
    workspace: Workspace,
    corpus: str,
    name: str,
    settings: TrainingSettings,
    titles: bool,
    replaced: Entry | None,
) -> None:
    name = check_model_name(workspace, name, corpus, replace=replaced is not None)
    if is_training(workspace, name):
        raise SettingsError(f"A model named “{name}” is being trained now. Choose another name.")
    arguments = {"corpus": corpus, "name": name, "settings": asdict(settings), "include_titles": titles}
    if replaced:
        arguments["version"] = replaced.version
    start_job(workspace, TRAIN, f"Training “{name}” on “{corpus}”", arguments)


def training_form(workspace: Workspace) -> None:
    newest_first = sorted(workspace.corpora.entries(), key=session.stored_at, reverse=True)
    corpora = list(dict.fromkeys([*(entry.name for entry in newest_first), SAMPLE]))
    usual_sweeps = ", ".join(
        f"{PRESETS[preset].sweeps:,} for “{name}”" for preset, name in PRESET_NAMES.items()
    )
    with st.container(border=True):
        first, second, third = st.columns(3)
        corpus = first.selectbox("Corpus", corpora, key="corpus", bind="query-params")
        preset = second.selectbox("Preset", list(PRESETS), format_func=PRESET_NAMES.__getitem__)
        name = third.text_input("Name of the new model", placeholder="Leave empty to name it by its settings")
        first, second, third = st.columns(3)
        topics = first.number_input(
            "Topics",
            1,
            MAX_TOPICS,
            DEFAULTS.topics,
            10,
            help="More topics are narrower. Try one for every 50 papers.",
        )
        sweeps = second.number_input(
            "Sweeps",
            1,
            MAX_SWEEPS,
            PRESETS[preset].sweeps,
            50,
            help=f"Passes over the corpus: {usual_sweeps}.",
        )
        seed = third.number_input("Seed", 0, MAX_SEED, help="The same seed and settings give the same model.")
        titles = st.checkbox("Also train on papers that have only a title")
        name = name or f"{corpus[:40]}, {topics} topics, seed {seed}"
        replaced = _replaced(workspace, name)
        options = further_options()
        caption(
            Markup("Not sure how many topics? {} on a model of these papers.").format(
                link("Compare several numbers", "diagnostics")
            )
        )
        if st.button("Start training", type="primary"):
            with errors_as_notices():
                settings = TrainingSettings(topics=topics, sweeps=sweeps, preset=preset, seed=seed, **options)
                start(workspace, corpus, name, settings, titles, replaced)


def _replaced(workspace: Workspace, name: str) -> Entry | None:
    """The model that has this name, if the user agrees to replace it. A free name needs no question."""
    if not (taken := workspace.models.lookup(name)):
        return None
    agreed = st.checkbox(
        "Replace the model that has this name",
        key=f"replace-{taken.id}-{taken.version}",
        help="Your topic names go to the new topics that match. Those that find none are kept for you.",
    )
    return taken if agreed else None


def further_options() -> dict[str, Any]:
    with st.expander("More options"):
        first, second = st.columns([2, 1])
        return {
            "stop_when_flat": first.checkbox(
                "Stop early once the fit has settled", help="The number of sweeps becomes an upper limit."
            ),
            "learn_priors": first.checkbox(
                "Learn the priors from the corpus",
                help="Lets some topics be common and others rare. The fit improves; recommendations may not.",
            ),
            "chains": second.number_input(
                "Chains",
                1,
                MAX_CHAINS,
                help="Trains this many times and averages the predicted headings. You explore the first.",
            ),
        }


def extension_form(workspace: Workspace, entry: Entry) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        sweeps = st.number_input(
            "Further sweeps",
            1,
            MAX_SWEEPS,
            DEFAULTS.total_sweeps,
            50,
            width=200,
            help="Sweeps to add if the curve still rises. Topics keep their numbers and names.",
        )
        wanted = st.button("Train further")
    if wanted:
        with errors_as_notices():
            if is_training(workspace, entry.name):
                raise SettingsError(
                    f"“{entry.name}” is being trained now. Wait for that to end, or cancel it."
                )
            arguments = {"model": entry.id, "version": entry.version, "sweeps": sweeps}
            start_job(workspace, EXTEND, f"Adding {counted(sweeps, 'sweep')} to “{entry.name}”", arguments)
            st.rerun()  # The list of trainings stands above this form.
