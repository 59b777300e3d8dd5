"""The functions of `tasks/` as requests, for the use cases that have no typed request."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tcexplore.base.progress import Progress
from tcexplore.workspace.home import Workspace
from tcexplore.workspace.jobs import control
from tcexplore.workspace.jobs.control import Job
from tcexplore.workspace.jobs.requests import Request


@dataclass(frozen=True)
class Untyped(Request[dict[str, Any]]):
    function: str
    arguments: dict[str, Any]
    name: str = field(default="", compare=False)

    def title(self, workspace: Workspace) -> str:
        return self.name

    def run(self, workspace: Workspace, progress: Progress) -> dict[str, Any]:
        task = pkgutil.resolve_name(f"tcexplore.workspace.tasks.{self.function}")
        return task(workspace, progress, **self.arguments)


def start_job(workspace: Workspace, task: str, title: str, arguments: Mapping[str, Any]) -> Job:
    return control.start_job(workspace, Untyped(task, dict(arguments), title))


def list_jobs(workspace: Workspace, *tasks: str) -> list[Job]:
    return [job for job in control.list_jobs(workspace) if not tasks or job.task in tasks]


def latest_job(workspace: Workspace, task: str, arguments: Mapping[str, Any]) -> Job | None:
    return control.latest_job(workspace, Untyped(task, dict(arguments)))


def needed_job(workspace: Workspace, task: str, title: str, arguments: Mapping[str, Any]) -> Job:
    return control.needed_job(workspace, Untyped(task, dict(arguments), title))
