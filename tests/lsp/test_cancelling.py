import pytest

from support.lsp_samples import ENDLESS, PROPERTY, workspace

HANGS_ON_DEMAND = workspace("""\
import os, time


def fee(n):
    while os.path.exists("hang"):
        time.sleep(0.05)
    return 5 - n
""")


def endings(editor):
    values = [params["value"] for params in editor.sent("$/progress")]
    return [value["message"] for value in values if value["kind"] == "end"]


@pytest.mark.parametrize(
    ("verb", "how"),
    [("replay", "request"), ("shrink", "progress"), ("replay", "stop"), ("shrink", "revoke")],
)
def test_work_on_a_witness_that_hangs_can_be_cancelled(connect, verb, how):
    editor = connect(HANGS_ON_DEMAND, automatic=False)
    editor.explore(PROPERTY)
    (editor.root / "hang").touch()
    request = editor.begin("workspace/executeCommand", command=f"edgewise.{verb}")
    editor.wait(lambda: len(editor.sent("window/workDoneProgress/create")) == 2)
    editor.linger(0.3)

    if how == "request":
        editor.notify("$/cancelRequest", id=request)
    elif how == "progress":
        token = editor.sent("window/workDoneProgress/create")[-1]["token"]
        editor.notify("window/workDoneProgress/cancel", token=token)
    else:
        editor.command(f"edgewise.{how}")
    assert not editor.reply(request).get("result")
    assert editor.wait(lambda: endings(editor)[1:]) == ["cancelled"]

    (editor.root / "hang").unlink()
    editor.command("edgewise.trust")
    assert editor.command("edgewise.replay")["reproduced"]


def test_stopping_one_property_leaves_another_running(connect):
    editor = connect(ENDLESS | {"test_other.py": ENDLESS["test_fees.py"]}, maxExecutions=None)
    editor.command("edgewise.run", PROPERTY)
    editor.command("edgewise.stop", "test_other.py::test_fee")
    assert editor.states() == ["running"]
    editor.command("edgewise.stop", PROPERTY)
    assert editor.states() == ["running", "stopped"]


def test_a_stop_just_after_an_edit_holds(connect):
    editor = connect(ENDLESS, maxExecutions=None)
    editor.command("edgewise.run", PROPERTY)
    editor.edit("test_fees.py", ">= 0", ">= -1")
    editor.command("edgewise.stop")
    editor.linger()
    assert editor.states()[-1] != "running"
