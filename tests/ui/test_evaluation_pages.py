import json
from dataclasses import replace

import pandas as pd
import pytest

from support.corpora import HOSTILE, HUMANS, themed_records
from support.evaluations import QUICK, quick_run, stopped_run
from support.pages import PageRun
from tcexplore.evaluate.folds import RANKED
from tcexplore.evaluate.settings import EvaluationSettings, SplitBy
from tcexplore.recommend.registry import Labels
from tcexplore.ui.evaluation import starting
from tcexplore.ui.evaluation.curves import curves_figure
from tcexplore.workspace.corpora.opening import store_corpus
from tcexplore.workspace.diagnosing.trials import diagnose
from tcexplore.workspace.untyped_jobs import list_jobs


def traces(page):
    return json.loads(page.app.get("plotly_chart")[0].proto.spec)["data"]


def legend(page):
    return [trace["name"] for trace in traces(page) if trace.get("showlegend")]


def test_one_click_starts_a_real_run_on_the_sample(workspace, monkeypatch):
    started = []
    monkeypatch.setattr(starting, "start_job", lambda *request: started.append(request[-1]))
    page = PageRun("evaluation")
    assert not page.app.get("plotly_chart")
    page.click("Run the paper's benchmark on the sample")
    assert started == [{"corpus": "sample", "settings": EvaluationSettings().as_json()}]


def test_a_stored_standard_run_is_opened_and_not_repeated(workspace, monkeypatch):
    monkeypatch.setattr(starting, "SAMPLE", "themes")
    monkeypatch.setattr(starting, "_DEFAULTS", QUICK)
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
    page = PageRun("evaluation", run="gone", check_tags="Left out")
    for message in ("has been deleted", "no stored run “gone”", "nothing left to score"):
        assert message in page.text
    assert "Summary" not in page.click("Delete for good").text


@pytest.mark.parametrize(("typed", "message"), [("ten", "whole numbers"), ("4, 9000", "from 1 to 2,000")])
def test_a_bad_sweep_starts_no_job(workspace, typed, message):
    page = PageRun("diagnostics")
    page.app.text_input[0].set_value(typed)
    assert message in page.click("Try them").errors
    assert not list_jobs(workspace)


def test_diagnostics_before_and_after_the_trials(workspace):
    page = PageRun("diagnostics")
    assert len(page.links("topics")) == 4
    assert page.text.count("Not measured") == 2
    diagnose(workspace, workspace.models.find("small"), [1, 4], 1)
    page.run()
    assert "Not measured" not in page.text
    assert "4 topics does best" in page.text
    assert "of 4 topics recur under 1 other seed" in page.text


def test_each_number_of_topics_has_a_line_of_its_own():
    means = pd.DataFrame({"method": [f"topic-concept@{topics}" for topics in range(2, 8)]})
    measures = [name + end for name in ("f2", "recall", "precision") for end in ("", "_low", "_high")]
    means = means.assign(title=means["method"], rule=RANKED, cutoff=1, **dict.fromkeys(measures, 0.5))
    lines = [trace.line for trace in curves_figure([means], 5).data if trace.showlegend]
    assert len({(line.dash, line.width) for line in lines}) == 6
