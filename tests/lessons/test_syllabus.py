from mlp_tui.lessons import find_lesson, is_done, lesson_after, list_lessons, mark_done

FIRST_RELEASE = ("line", "xor", "backprop", "rate", "capacity", "overfitting", "digits", "traps")


def write(folder, *names):
    folder.mkdir(parents=True)
    for name in names:
        (folder / f"{name}.toml").write_text(f'title = "{name}"\n[setup]\ndata = "xor"\n')


def test_the_first_releases_names_still_work():
    for number, name in enumerate(FIRST_RELEASE, 1):
        assert find_lesson(name).name == find_lesson(f"{number}-{name}").name == name


def test_each_lesson_leads_to_the_next_and_the_users_come_last(home):
    write(home / "lessons", "10-later", "9-sooner")
    lessons = list_lessons()[0]
    assert [lesson.name for lesson in lessons[-2:]] == ["sooner", "later"]
    assert list(map(lesson_after, lessons)) == [*lessons[1:], None]


def test_a_lesson_opened_as_a_file_leads_on_within_its_folder(tmp_path):
    write(tmp_path / "week", "1-a", "2-b")
    second = lesson_after(find_lesson(str(tmp_path / "week" / "1-a.toml")))
    assert second.name == "b" and lesson_after(second) is None


def test_done_marks_last_and_tell_namesakes_apart(cli, home):
    mark_done(shipped := find_lesson("xor"))
    assert [line.split()[0] for line in cli("lesson").out.splitlines() if line.endswith("done")] == ["xor"]
    write(home / "lessons", "xor")
    own = find_lesson("xor")
    assert own != shipped and is_done(shipped) and not is_done(own)
