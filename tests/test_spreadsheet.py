import pandas as pd

from tcexplore.files.spreadsheet import to_csv


def test_text_cannot_become_a_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"=name": ["=1+1", "@x", "Sjögren"], "p": [-0.5, 1 / 3, 2.0]})
    table["year"] = pd.array([1999, None, 2001], dtype="Int64")
    assert to_csv(table).decode("utf-8").splitlines() == [
        "\ufeff'=name,p,year",
        "'=1+1,-0.5,1999",
        "'@x,0.333333,",
        "Sjögren,2,2001",
    ]
