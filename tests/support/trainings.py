"""Jobs that a test runs, or stops, in its own process."""

from tcexplore.base.progress import no_progress
from tcexplore.storage.files import write_json
from tcexplore.workspace.jobs.control import STATUS, read_job

KILLED = {"state": "running", "trace": [[1, -5.0]]}
CANCELLED = {"state": "cancelled"}


def ended(job, status):
    write_json(job.folder / STATUS, status)
    return read_job(job.folder)


def finished(workspace, job, progress=no_progress):
    result = job.request.run(workspace, progress)
    return ended(job, {"state": "done", "result": job.request.result_as_json(result)})
