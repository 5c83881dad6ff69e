"""Asks for the user's consent to run a workspace's code."""

from pathlib import Path

from pygls.exceptions import JsonRpcException

from edgewise import consent
from edgewise.lsp.editor import Editor
from edgewise.lsp.files.documents import Documents

# The safe answer comes first, because some editors fill in the first one.
REFUSE, ALLOW = "Not now", "Allow"


class Permission:
    def __init__(self, editor: Editor, documents: Documents) -> None:
        self._editor = editor
        self._documents = documents
        self._asked: set[Path] = set()
        self._revoked: set[Path] = set()

    def given(self, root: Path) -> bool:
        """Read afresh each time, since the command line can grant and revoke it too."""
        vouched = self._editor.options.trusted and self.workspace(root) not in self._revoked
        return vouched or consent.is_trusted(root)

    def workspace(self, root: Path) -> Path:
        """The folder that consent is asked for: it holds the whole project."""
        return self._documents.folder_holding(root) or root

    def grant(self, root: Path) -> None:
        consent.grant(self.workspace(root))
        if not consent.is_trusted(root):
            # The project was once refused on its own, and the nearest answer counts.
            consent.grant(root)

    def revoke(self, root: Path) -> None:
        workspace = self.workspace(root)
        self._revoked.add(workspace)
        self._asked.add(workspace)
        consent.revoke(workspace)
        if consent.is_trusted(root):
            consent.revoke(root)

    async def obtain(self, root: Path, insist: bool) -> bool:
        """Ask once for each workspace, and again only when the user insists on running."""
        workspace = self.workspace(root)
        if self.given(root) or (workspace in self._asked and not insist):
            return self.given(root)
        self._asked.add(workspace)
        question = (
            f"Allow Edgewise to run the code in {workspace}? It imports the tests there and runs "
            "them on generated inputs whenever your cursor rests in one."
        )
        try:
            if await self._editor.choose(question, [REFUSE, ALLOW]) == ALLOW:
                self.grant(root)
        except JsonRpcException:
            self._editor.say(
                "Edgewise needs your consent to run this workspace's code. Choose the code "
                "action 'Allow Edgewise…' on a property, or run `edgewise trust` there."
            )
        return self.given(root)
