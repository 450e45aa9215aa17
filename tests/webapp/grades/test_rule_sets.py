import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from detection.grading import PRESETS, dump_rules, load_rules, read_rules, table_of
from webapp.audit.models import Entry
from webapp.boards.models import Line, Lot
from webapp.boards.terms import terms_in_force
from webapp.grades import presets
from webapp.grades.models import RuleSetVersion
from webapp.registry.versions import active_version


def cell(version, row_id, column):
    return next(row for row in table_of(version.rules) if row.id == row_id).cells[column]


def newest(name="own/tight"):
    return RuleSetVersion.objects.filter(name=name).first()


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_is_shown_and_comes_through_the_editor_unchanged(as_role, editor, name):
    preset = newest(name)
    page = as_role("manager").get(preset.get_absolute_url()).text
    unconfirmed = sum(text.endswith("?") for row in table_of(preset.rules) for text in row.cells)
    assert page.count('title="Unconfirmed limit"') == unconfirmed
    editor(f"/rules/{preset.pk}/copy/").send(title="Ours")
    assert newest("own/ours").definition == preset.definition | {"name": "own/ours", "title": "Ours"}


def test_a_change_is_a_new_version_that_says_what_changed(editor, tight):
    page = editor(f"/rules/{tight.pk}/edit/").type("dead_knot", 2, "10%+11,5mm").send(**{"class-resin": "ignored"})
    tight.refresh_from_db()
    assert (cell(tight, "dead_knot", 2), newest().version, newest().saved_by) == ("10% + 13 mm", 2, "qa")
    assert page.context["differences"] == [
        ("Grade 2: dead knot, size", "10% + 13 mm", cell(newest(), "dead_knot", 2)),
        ("Resin pocket counts as", "resin pocket", "ignored"),
    ]
    assert "Resin pocket counts as: resin pocket → ignored" in Entry.objects.filter(area="rules").first().text


def test_saving_without_a_change_adds_no_version(editor, tight):
    editor(f"/rules/{tight.pk}/edit/").send()
    assert newest() == tight


def test_faults_are_shown_at_their_cells_with_what_was_typed(editor, tight):
    page = editor(f"/rules/{tight.pk}/edit/").type("dead_knot", 1, "smallish").type("knot_count", 0, "9").send()
    faulty = {(row.id, c.heading): c.text for row, cells in page.context["form"].table() for c in cells if c.fault}
    assert faulty == {("dead_knot", "1"): "smallish", ("knot_count", "0"): "9"}
    assert newest() == tight


@pytest.mark.parametrize("table", [[], [["any"]], "text"])
def test_a_table_of_another_shape_is_refused(editor, tight, table):
    opened = editor(f"/rules/{tight.pk}/edit/")
    opened.table = table
    assert "did not arrive whole" in opened.send().text


def test_a_preset_cannot_be_edited_or_lend_its_name(qa, editor, preset):
    assert qa.get(f"/rules/{preset.pk}/edit/").status_code == 403
    assert qa.post("/rules/import/", {"into": preset.pk}).status_code == 403
    assert "Another rule set is called" in editor(f"/rules/{preset.pk}/copy/").send(title=preset.title.upper()).text


def test_a_later_preset_of_the_same_name_supersedes_no_copy(monkeypatch, tight):
    monkeypatch.setattr(presets, "PRESETS", ("tight",))
    monkeypatch.setattr(presets, "load_rules", lambda name: load_rules("gost-8486"))
    presets.store_presets()
    assert newest() == tight
    assert newest("tight").is_preset


def test_a_class_of_the_mills_own_model_can_be_given_a_type(editor, tight):
    model = active_version()
    model.card["classes"] = [*model.card["classes"], "saw_mark"]
    model.save()
    editor(f"/rules/{tight.pk}/edit/").send(**{"class-saw_mark": "crack"})
    assert newest().rules.classes["saw_mark"] == "crack"


def test_the_second_of_two_editors_is_stopped_and_keeps_their_work(as_role, editor, tight):
    first, second = editor(f"/rules/{tight.pk}/edit/", as_role("administrator")), editor(f"/rules/{tight.pk}/edit/")
    first.type("knot_count", 1, "3").send()
    stopped = second.type("dead_knot", 2, "10% + 12 mm").send()
    assert (newest().version, newest().saved_by) == (2, "administrator")
    assert stopped.context["differences"] == [("Grade 1: knots, number per metre", "4", "3")]

    editor(stopped.redirect_chain[-1][0]).type("knot_count", 1, "3").send()
    assert (cell(newest(), "knot_count", 1), cell(newest(), "dead_knot", 2)) == ("3", "10% + 12 mm")


def test_an_export_imports_as_the_same_rules(qa, editor, tight):
    exported = qa.get(f"/rules/{tight.pk}/export.yaml").content
    assert read_rules(exported, "tight.yaml") == tight.rules
    opened = editor(qa.post("/rules/import/", {"file": SimpleUploadedFile("tight.yaml", exported)}).url)
    opened.send(title="Elsewhere")
    assert newest("own/elsewhere").definition["criteria"] == tight.definition["criteria"]


def test_a_file_can_be_the_next_version(qa, editor, tight):
    file = SimpleUploadedFile("rules.yaml", dump_rules(load_rules("nhla")).encode())
    editor(qa.post("/rules/import/", {"file": file, "into": tight.pk}).url).send()
    assert (newest().version, newest().title, newest().grades[0]) == (2, "Tight", "FAS")


def test_a_bad_file_is_named(qa):
    page = qa.post("/rules/import/", {"file": SimpleUploadedFile("notes.yaml", b"name: x")}, follow=True)
    assert "notes.yaml is not a valid rule set" in page.text


def test_rules_are_used_for_the_mill_a_line_or_a_lot(qa, knotty, preset, tight):
    board = knotty(30, line=Line.objects.create(name="North"))

    def in_force_after(version, action, **data):
        qa.post(f"/rules/{version.pk}/{action}/", data)
        return terms_in_force(type(board).objects.get(pk=board.pk)).rule_set

    assert in_force_after(tight, "use", place="mill") == tight
    assert in_force_after(preset, "use", place=f"line-{board.line_id}") == preset
    assert in_force_after(tight, "use", place="lot", lot="L9") == preset
    assert in_force_after(tight, "use", place="lot", lot="l1") == tight
    assert "the whole mill, lot L1" in qa.get("/rules/").text
    assert in_force_after(tight, "stop", place=f"lot-{board.lot_id}") == preset
    assert Entry.objects.first().text == "Tight, version 1 is no longer used for lot L1."
    board.refresh_from_db()
    assert (board.rule_set, board.grade) == (preset, "2")


def test_a_new_version_is_offered_the_places_of_the_old(qa, editor, tight):
    kept = Line.objects.create(name="North", rule_set=tight)
    Lot.objects.bulk_create(Lot(name=f"L{number}", rule_set=tight) for number in range(15))
    offered = editor(f"/rules/{tight.pk}/edit/").type("knot_count", 1, "3").send().context["older_uses"]
    assert (offered[0].label, offered[-1].label) == ("line North", "3 older lots")
    qa.post(f"/rules/{newest().pk}/take-over/", {"place": [use.key for use in offered[1:]]})
    kept.refresh_from_db()
    assert (kept.rule_set, Lot.objects.filter(rule_set=newest()).count()) == (tight, 15)


def test_a_manager_may_look_and_not_change(as_role, tight, prices):
    manager = as_role("manager")
    for path in ("/rules/", "/prices/", "/what-if/", "/repairs/", tight.get_absolute_url(), prices.get_absolute_url()):
        assert manager.get(path).status_code == 200, path
    changes = ("edit", "copy", "use", "stop", "take-over")
    for path in (
        *(f"{version.get_absolute_url()}{action}/" for version in (tight, prices) for action in changes),
        *("/rules/import/", "/rules/drafts/1/", "/prices/import/", "/prices/new/", "/prices/currency/"),
        *("/what-if/1/save/", "/what-if/1/apply/", "/repairs/settings/"),
    ):
        assert manager.post(path).status_code == 403, path


def test_grades_and_criteria_are_added_renamed_and_removed_without_losing_what_was_typed(editor, preset):
    grades = {"shape-grade-0": "", "shape-grade-1": "A", "shape-new_grade": "B", "shape-below": 3}
    criteria = {"shape-types": ["crack"], "shape-measure": "count", "shape-removed": ["rot", "pith"]}
    first = editor(f"/rules/{preset.pk}/copy/").type("dead_knot", 2, "10% + 13 mm")
    page = first.send(title="Tight", **grades, **criteria)
    assert newest() is None  # the new table is shown first
    editor(page.request["PATH_INFO"]).type("crack_count_1", 0, "2").send()
    saved, ids = newest(), {row.id for row in table_of(newest().rules)}
    assert saved.grades == ["A", "2", "B", "3", "4"] and len(ids) == len(preset.rules.criteria) - 1 and "rot" not in ids
    assert [cell(saved, "dead_knot", column) for column in range(3)] == ["10% + 10 mm", "10% + 13 mm", "10% + 13 mm"]
    assert cell(saved, "crack_count_1", 0) == "2"


def test_two_grades_cannot_share_a_name(editor, preset):
    assert "more than once" in editor(f"/rules/{preset.pk}/copy/").send(**{"shape-new_grade": "2"}).text


def test_putting_rules_to_use_warns_of_grades_that_the_price_list_lacks(qa, prices):
    qa.post(f"/prices/{prices.pk}/use/", {"place": "mill"})

    def use(name):
        return qa.post(f"/rules/{RuleSetVersion.objects.get(name=name).pk}/use/", {"place": "mill"}, follow=True).text

    assert "There is no price" not in use("en-1611-1")
    assert "There is no price for the grade “Select”" in use("gost-8486")
