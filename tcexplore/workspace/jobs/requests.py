"""What a job is asked to do. Requests and results are dataclasses, which pass between processes as JSON."""

import pkgutil
from abc import ABC, abstractmethod
from functools import cache
from typing import Any, ClassVar, Generic, TypeVar, get_type_hints

from pydantic import TypeAdapter

from tcexplore.base.progress import Progress
from tcexplore.storage.shelf import VersionId
from tcexplore.workspace.home import Workspace

Result = TypeVar("Result")

_APPLICATION = "tcexplore.workspace."
_adapter = cache(TypeAdapter)


class Request(ABC, Generic[Result]):
    """Subclasses are frozen dataclasses. They name stored things by `VersionId`, never by name.

    A thing named in a field cannot be deleted while the job runs.
    """

    # Whether a job that stopped can go on, and so has to stay until the user resumes or discards it.
    is_resumable: ClassVar[bool] = False

    @abstractmethod
    def title(self, workspace: Workspace) -> str:
        """What a page calls the job."""

    @abstractmethod
    def run(self, workspace: Workspace, progress: Progress) -> Result:
        """Do the work. The subclass's return annotation says how the result is read back."""

    @classmethod
    def task(cls) -> str:
        return f"{cls.__module__.removeprefix(_APPLICATION)}:{cls.__qualname__}"

    def uses(self) -> list[VersionId]:
        return [value for value in vars(self).values() if isinstance(value, VersionId)]

    def as_json(self) -> Any:
        return _adapter(type(self)).dump_python(self, mode="json")

    def result_as_json(self, result: Result) -> Any:
        return self._result_adapter().dump_python(result, mode="json")

    def result_from_json(self, stored: Any) -> Result:
        return self._result_adapter().validate_python(stored)

    def _result_adapter(self) -> TypeAdapter[Result]:
        return _adapter(get_type_hints(self.run)["return"])


def read_request(task: str, stored: Any) -> Request[Any]:
    return _adapter(pkgutil.resolve_name(_APPLICATION + task)).validate_python(stored)
