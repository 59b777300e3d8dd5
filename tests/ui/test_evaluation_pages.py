import json
from dataclasses import replace

import pandas as pd
import pytest

from support.command import tcexplore
from support.corpora import HOSTILE, HUMANS, themed_records
from support.evaluations import QUICK, quick_run, stopped_run
from support.pages import PageRun
from tcexplore.base.progress import no_progress
from tcexplore.evaluate.folds import RANKED
from tcexplore.evaluate.settings import EvaluationSettings, SplitBy
from tcexplore.recommend.registry import Labels
from tcexplore.storage.files import write_json
from tcexplore.ui.evaluation.curves import curves_figure
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.diagnosing.trials import diagnose
from tcexplore.workspace.evaluating import runs
from tcexplore.workspace.evaluating.running import Evaluate, start_evaluation
from tcexplore.workspace.jobs.control import STATUS, list_jobs
from tcexplore.workspace.models.opening import open_model


def traces(page):
    return json.loads(page.app.get("plotly_chart")[0].proto.spec)["data"]


def legend(page):
    return [trace["name"] for trace in traces(page) if trace.get("showlegend")]


def test_one_click_starts_a_real_run_on_the_sample(workspace):
    page = PageRun("evaluation")
    assert not page.app.get("plotly_chart")
    page.click("Run the paper's benchmark on the sample")
    assert [job.request for job in list_jobs(workspace)] == [Evaluate(None, EvaluationSettings())]


def test_a_stored_standard_run_is_opened_and_not_repeated(workspace, monkeypatch):
    monkeypatch.setattr(runs, "SAMPLE", "themes")
    monkeypatch.setattr(runs, "EvaluationSettings", lambda **stored: replace(QUICK, **stored))
    standard = quick_run(workspace)
    quick_run(workspace, methods=("frequency",))
    assert PageRun("evaluation").html.xpath(f"//a[contains(@href, 'run={standard.id}')]")


def test_a_corpus_that_is_too_small_starts_no_job(workspace):
    store_corpus(workspace, "few", themed_records(12), {"sources": []})
    assert "too small for 5 folds" in PageRun("evaluation", corpus="few").click("Start the evaluation").errors
    assert not list_jobs(workspace)


def test_a_run_with_its_curves_labels_and_papers(workspace):
    quick_run(workspace)
    page = PageRun("evaluation")
    assert legend(page) == ["Frequency only", "Naive Bayes"]
    assert {trace["yaxis"] for trace in traces(page)} == {"y", "y2", "y3"}
    assert "The best ranking comes from Naive Bayes" in page.text
    assert "from other corpora" in page.text
    assert "Eukaryota" in page.links("heading")
    assert len(page.links("paper")) == 5


def test_comparing_runs(workspace):
    first = quick_run(workspace, name=HOSTILE)
    quick_run(workspace, labels=Labels.HEADINGS, split=SplitBy.YEAR)
    page = PageRun("evaluation", other=first.id, check_tags="Left out")
    assert legend(page)[2:] == ["Frequency only, compared run", "Naive Bayes, compared run"]
    assert "other papers or other labels" in page.text
    assert "from other corpora" not in page.text
    assert HOSTILE in page.text
    assert not page.html.xpath("//img")


def test_a_stopped_run_offers_to_finish_unless_read_only(workspace, monkeypatch):
    stopped_run(workspace)
    assert "Finish this run" in [button.label for button in PageRun("evaluation").app.button]
    monkeypatch.setenv("TCEXPLORE_READ_ONLY", "1")
    page = PageRun("evaluation")
    assert "stopped before it finished: Naive Bayes" in page.text
    assert not page.app.button


def test_a_run_outlives_its_corpus_and_can_be_deleted(workspace):
    records = [replace(record, headings=(HUMANS,)) for record in themed_records(40)]
    corpus = store_corpus(workspace, "tags", records, {"sources": []})
    quick_run(workspace, "tags")
    assert "PubMed 10" in PageRun("evaluation").text
    workspace.corpora.delete(corpus)
    page = PageRun("evaluation", check_tags="Left out")
    for message in ("has been deleted", "“tags”, no longer stored", "nothing left to score"):
        assert message in page.text
    assert "Summary" not in page.click("Delete for good").text


def test_an_address_shows_the_run_that_it_names_or_none(workspace):
    quick_run(workspace, name="Older", seed=3)
    quick_run(workspace)
    assert "seed 3" in PageRun("evaluation", run="Older").text
    missing = PageRun("evaluation", run="gone")
    assert "no stored run “gone”" in missing.text
    assert "Summary" not in missing.text
    alone = PageRun("evaluation", other="gone")
    assert "no other stored run “gone”" in alone.text
    assert legend(alone) == ["Frequency only", "Naive Bayes"]


def test_an_address_with_a_missing_corpus_cannot_start_a_run_on_another(workspace):
    page = PageRun("evaluation", corpus="gone")
    assert "no corpus “gone”" in page.text
    assert next(button for button in page.app.button if button.label == "Start the evaluation").disabled


def test_only_the_newest_finished_job_is_shown_and_it_leads_to_its_run(workspace):
    for seed in (1, 2):
        job = start_evaluation(workspace, workspace.corpora.find("themes"), replace(QUICK, seed=seed))
        made = job.request.result_as_json(job.request.run(workspace, no_progress))
        write_json(job.folder / STATUS, {"state": "done", "result": made})
    assert "Evaluating classes" not in PageRun("evaluation").text
    page = PageRun("evaluation", run="themes, classes")
    assert page.text.count("Evaluating classes") == 1
    assert page.links("evaluation") == ["themes, classes (2)"]


def test_the_page_and_the_command_give_the_same_summary(workspace):
    name = quick_run(workspace).name
    table = PageRun("evaluation").html.xpath("//table[.//th='Micro-F1']/tbody/tr")
    shown = [" ".join(cell.text_content() for cell in row[1:]).split() for row in table]
    assert len(shown) == 4
    assert shown == [line.split()[1:] for line in tcexplore("evaluations", name).out.splitlines()[3:]]


@pytest.mark.parametrize(("typed", "message"), [("ten", "whole numbers"), ("4, 9000", "from 1 to 2,000")])
def test_a_bad_sweep_starts_no_job(workspace, typed, message):
    page = PageRun("diagnostics")
    page.app.text_input[0].set_value(typed)
    assert message in page.click("Compare numbers of topics").errors
    assert not list_jobs(workspace)


def test_diagnostics_before_and_after_the_trials(workspace):
    page = PageRun("diagnostics")
    assert len(page.links("topics")) == 4
    assert page.text.count("Not measured") == 2
    diagnose(open_model(workspace, workspace.models.find("small")), [1], 1)
    page.run()
    assert "Not measured" not in page.text
    assert "4 topics does best" in page.text
    assert "of 4 topics recur under 1 other seed" in page.text


def test_each_number_of_topics_has_a_line_of_its_own():
    means = pd.DataFrame({"method": [f"topic-concept@{topics}" for topics in range(2, 8)]})
    measures = [name + end for name in ("f2", "recall", "precision") for end in ("", "_low", "_high")]
    means = means.assign(
        run="mine", title=means["method"], rule=RANKED, cutoff=1, **dict.fromkeys(measures, 0.5)
    )
    lines = [trace.line for trace in curves_figure(means, 5).data if trace.showlegend]
    assert len({(line.dash, line.width) for line in lines}) == 6
