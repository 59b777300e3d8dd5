"""What the import contracts in pyproject.toml cannot say."""

from graphlib import CycleError, TopologicalSorter

import grimp


def circle_in(imports):
    """Modules that import each other in a circle, or an empty list."""
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        return error.args[1][::-1]
    return []


def test_no_files_import_each_other_in_a_circle():
    """Imports inside functions count. Those under TYPE_CHECKING never run."""
    graph = grimp.build_graph("tcexplore", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "tcexplore.workspace.evaluating.running" in imports["tcexplore.cli.evaluating"]
    assert not (circle := circle_in(imports)), " imports ".join(circle)
