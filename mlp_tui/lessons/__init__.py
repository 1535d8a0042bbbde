"""Lessons: short TOML files with a set-up, a few sentences, steps, a question and a goal."""

from mlp_tui.lessons.goal import Goal, Verdict
from mlp_tui.lessons.reading import PACES, VIEWS, Lesson, read_lesson
from mlp_tui.lessons.syllabus import find_lesson, is_done, lesson_after, list_lessons, mark_done

__all__ = [
    "PACES",
    "VIEWS",
    "Goal",
    "Lesson",
    "Verdict",
    "find_lesson",
    "is_done",
    "lesson_after",
    "list_lessons",
    "mark_done",
    "read_lesson",
]
