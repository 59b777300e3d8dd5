"""Filling in the templates beside this file. Whatever is not `Markup` is escaped."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tcexplore import __version__
from tcexplore.ui.about import predicted_warning
from tcexplore.workspace.models.opening import OpenModel

_HERE = Path(__file__).parent
_TEMPLATES = Environment(
    loader=FileSystemLoader([_HERE, _HERE.with_name("static")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, view: OpenModel, **values: Any) -> str:
    common = {"version": __version__, "mesh": view.mesh.edition, "warning": predicted_warning(view.corpus)}
    return _TEMPLATES.get_template(template).render(**common, **values)
