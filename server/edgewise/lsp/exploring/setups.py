"""What the campaign process needs to know of a project. Nothing gets one without consent."""

from pathlib import Path

from edgewise.campaign.options import Options
from edgewise.errors import UserError
from edgewise.hosting.jobs import Setup
from edgewise.lsp.editor import Editor
from edgewise.lsp.exploring.exploration import Exploration
from edgewise.lsp.files.documents import Document, Documents
from edgewise.lsp.permission import Permission
from edgewise.runtimes.found import language_of
from edgewise.settings import NodeSettings, PythonSettings, load_project

SETTINGS_FILES = {"python": PythonSettings.file, "node": NodeSettings.file}


def manifest(exploration: Exploration) -> Path:
    return exploration.root / SETTINGS_FILES[exploration.language]


class Setups:
    def __init__(self, editor: Editor, documents: Documents, permission: Permission) -> None:
        self.generation = 0
        """Grows when workers that are alive may hold old code."""
        self.relaunches = 0
        self._documents = documents
        self._editor = editor
        self._permission = permission

    def unsaved(self, exploration: Exploration) -> list[Document]:
        language = exploration.language
        return [d for d in self._documents.unsaved() if language_of(d.path) == language]

    def of(self, exploration: Exploration) -> Setup:
        root, options = exploration.root, self._editor.options
        if not self._permission.given(root):
            raise UserError(f"Edgewise is not allowed to run the code in {root}.")
        project = load_project(
            root,
            language=exploration.language,
            python=options.python,
            editor_python=options.editor_python,
        )
        project.buffers = {str(d.path): d.source for d in self.unsaved(exploration)}
        return Setup(
            project=project,
            options=Options(
                seed=options.seed, max_executions=options.max_executions, stop_at_plateau=True
            ),
            generation=self.generation,
            installation=f"{self.relaunches} {self._documents.saved(manifest(exploration)).digest}",
        )
