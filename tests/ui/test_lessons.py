"""Lessons and reports in the app, by the keys that a student would press."""

import pytest

from mlp_tui.lessons import find_lesson, is_done, list_lessons, read_lesson
from mlp_tui.ui.paint.lines import figure
from tests.ui.driving import choose_dial, click_on, running, screen_text, until

FLAT_OUT = ["plus"] * 3


def words_on(pilot):
    return " ".join(screen_text(pilot).replace("▎", " ").replace("│", " ").split())


async def until_read(pilot, text):
    await until(pilot, lambda: text in words_on(pilot))


async def test_the_whole_course_fits_a_small_terminal_and_leads_from_lesson_to_lesson():
    lessons = list_lessons()[0]
    async with running(lesson=lessons[0]) as pilot:
        press = pilot.app.simulate_key  # The pilot's own would wait for each run to go quiet.
        for lesson in lessons:
            await until_read(pilot, lesson.text)
            await until(pilot, lambda view=lesson.view: view == pilot.app.screen.view.NAME)
            for step in lesson.steps:
                await until_read(pilot, step)
                press("greater_than_sign")
            await until_read(pilot, lesson.question)
            assert lesson.answer[:40] not in words_on(pilot)
            press("I")
            await until_read(pilot, lesson.answer)
            press("N")
        await until(pilot, f"of {len(lessons)} done")
    assert all(is_done(lesson) for lesson in lessons if not lesson.goal) and not is_done(
        find_lesson("capacity")
    )


async def test_a_goal_ticks_and_is_remembered_and_the_saved_network_passes(cli, home):
    async with running(lesson=find_lesson("capacity")) as pilot:
        await pilot.press(*FLAT_OUT)
        await until(pilot, "✗ 98% right (7")
        assert pilot.app.screen.view.form.dial.label.strip() == "Width"  # The step names it.
        await pilot.press("v", "1", "2", "enter")
        await until(pilot, "Done. Goal: ✓ 98% right")
    async with running() as pilot:
        await pilot.press("L")
        await until(pilot, "✓ capacity")
    grades = cli("grade", "capacity", *sorted((home / "models").glob("*.mlp")), "--json").json
    assert [grade["passed"] for grade in grades] == [False, True]


async def test_easier_data_does_not_meet_the_goal():
    lesson = find_lesson("regularisation")
    async with running(lesson=lesson) as pilot:
        await pilot.press("o", *FLAT_OUT)
        await choose_dial(pilot, "Noise")
        await pilot.press("v", "0", "enter")
        playground = pilot.app.playground
        await until(
            pilot, lambda: playground.session.options.noise == 0 and playground.session.state == "finished"
        )
        await until(pilot, "(0.5")  # The lesson's own points are still scattered by that much.
        assert playground.snapshot.frame.kept.test.loss < 0.01


async def test_a_large_terminal_shows_every_step_and_a_tiny_one_a_page():
    lesson = find_lesson("xor")
    async with running(lesson=lesson, size=(160, 48)) as pilot:
        await until_read(pilot, lesson.question)
        assert all(step in words_on(pilot) for step in lesson.steps)
        await pilot.resize_terminal(60, 20)
        await click_on(pilot, "shows the lesson")
        await until_read(pilot, lesson.question)
        assert lesson.answer[:30] not in words_on(pilot)
        await pilot.press("escape", "I")
        await until_read(pilot, lesson.answer[:30])


async def test_a_lesson_of_the_first_release_and_a_goal_that_cannot_be_judged(save):
    old = 'title = "[b]Old"\ntext = "As it was."\nquestion = "Press h."\n[setup]\ndata = "xor"\n'
    async with running(lesson=read_lesson(save(f"{old}[goal]\nrmse = 1", "old.toml"))) as pilot:
        await until_read(pilot, "[b]Old. As it was. Try: Press h.")
        await until_read(pilot, "must be an accuracy")


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_the_quiz_covers_each_result_until_it_is_asked_for(size):
    async with running(lesson=find_lesson("backprop"), size=size) as pilot:
        await until(pilot, "uncovers the result")
        quiz = pilot.app.screen.view
        for phase, layer in quiz.walk.steps[:5]:
            trace = quiz.spot.trace
            results = {
                "forward": trace.outputs[layer][0],
                "loss": trace.error,
                "deltas": trace.deltas[layer][0],
            }
            await until(pilot, "= ?")
            assert figure(results[phase]) not in screen_text(pilot)
            await pilot.press("right")
            await until(pilot, f"= {figure(results[phase])}")
            await pilot.press("right")


async def test_a_report_of_the_run_in_view_and_of_the_ticked_runs(cli, home):
    for seed in (1, 2, 3):
        cli("train", "blobs", "--epochs", 2, "--seed", seed)
    async with running("moons", epochs=3) as pilot:
        await until(pilot, "finished")
        await pilot.press("P")
        pages = pilot.app.reporter.pages
        await until(pilot, lambda: pages)
        await pilot.press("H")
        await until(pilot, "blobs-1")
        await pilot.press("down", "space", "down", "space", "P")
        await until(pilot, lambda: len(pages) == 2)
    assert "trained on moons" in pages[0].read_text("utf-8") and "2 runs on blobs" in pages[1].read_text(
        "utf-8"
    )
    assert f"Wrote {pages[1]}" in pilot.app.said_on_leaving
