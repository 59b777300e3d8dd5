"""Jobs in any state, with no worker."""

from tcexplore.storage.files import write_json
from tcexplore.workspace.jobs.control import STATUS, read_job


def put_in_state(job, state):
    write_json(job.folder / STATUS, {"state": state})
    return read_job(job.folder)


def run_here(workspace, job):
    result = job.request.result_as_json(job.request.run(workspace, lambda step: None))
    write_json(job.folder / STATUS, {"state": "done", "result": result})
    return read_job(job.folder)
