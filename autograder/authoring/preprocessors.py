"""Additions to nbgrader's own release and feedback steps. nbgrader_config.py installs them."""

from typing import Any

from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import GenerateAssignment, GenerateFeedback
from nbgrader.preprocessors import ClearHiddenTests, ClearSolutions


class ClearSolutionsOrStart(ClearSolutions):
    """Where an answer cell has starter code, such as a function to mend, students get that."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Any:
        cell, resources = super().preprocess_cell(cell, resources, cell_index)
        cell.source = cell.metadata.pop("starter", cell.source)
        return cell, resources


class HideTests(ClearHiddenTests):
    """Keep hidden tests, and whatever they printed, out of stock feedback."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, cell_index: int) -> Any:
        if cell.cell_type == "code" and utils.is_grade(cell) and not utils.is_solution(cell):
            self._remove_hidden_test_region(cell)
            cell.outputs = []
        return cell, resources


FOR_RELEASE = [
    ClearSolutionsOrStart if step is ClearSolutions else step
    for step in GenerateAssignment.preprocessors.default()
]
FOR_FEEDBACK = [HideTests, *GenerateFeedback.preprocessors.default()]
