"""Running one page without a browser, and reading what it wrote."""

import lxml.html
from streamlit.testing.v1 import AppTest

from tcexplore.base.resources import APP_ROOT

_SCRIPT = """
import runpy
from tcexplore.ui.shell import run_explaining_errors
run_explaining_errors(lambda: runpy.run_path({path!r}))
"""


class PageRun:
    def __init__(self, name, **parameters):
        self.app = AppTest.from_string(
            _SCRIPT.format(path=str(APP_ROOT / "pages" / f"{name}.py")), default_timeout=60
        )
        self.app.query_params.update({key: str(value) for key, value in parameters.items()})
        self.run()

    def run(self):
        self.app.run()
        assert not self.app.exception, self.app.exception
        return self

    def click(self, label):
        next(button for button in self.app.button if button.label == label).click()
        return self.run()

    @property
    def html(self):
        return lxml.html.fromstring(
            f"<div>{' '.join(part.proto.body for part in self.app.get('html'))}</div>"
        )

    @property
    def text(self):
        return self.html.text_content()

    @property
    def errors(self):
        return " ".join(node.text_content() for node in self.html.xpath("//*[@role='alert']"))

    def links(self, page):
        """The texts of the links that lead to `page`, in order."""
        return [node.text_content() for node in self.html.xpath(f"//a[starts-with(@href, './{page}?')]")]
