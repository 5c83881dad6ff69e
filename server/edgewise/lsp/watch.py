"""Notices what no editor reports: a change on disk, and consent withdrawn elsewhere."""

import asyncio
import time

from edgewise.lsp.session import Session

CHECK_INTERVAL = 1.0
IDLE_SHARE = 0.001
"""Of one core. In a project with many files, the checks come less often."""


async def keep_watch(session: Session) -> None:
    """Until it is cancelled, which also ends the campaign process."""
    explorer, cost = session.explorer, 0.0
    try:
        while True:
            await asyncio.sleep(max(CHECK_INTERVAL, cost / IDLE_SHARE))
            began = time.thread_time()
            changed = session.check_text()
            at_work = [*explorer.examinations.values()]
            at_work += [explorer.search.exploration] if explorer.search else []
            cost = 0.0 if changed or at_work else time.thread_time() - began
            for exploration in at_work:
                if not session.permission.given(exploration.root):
                    session.stop(exploration)
    finally:
        await explorer.child.close()
