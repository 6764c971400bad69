"""Each tool's own traps, on simulated exports."""

import json

import pytest
from support import ratings_of, read_files

from irrflow.model.errors import InputError

TURK = "HITId,AssignmentId,WorkerId,AssignmentStatus,Input.text,"
QUALTRICS = "StartDate,Finished,ResponseId,"


@pytest.fixture
def read(tmp_path):
    """Write each text, or list of records, to a file of the given name and read them all."""

    def run(files, **options):
        for name, content in files.items():
            text = content if isinstance(content, str) else "\n".join(map(json.dumps, content))
            (tmp_path / name).write_text(text + "\n", encoding="utf-8")
        return read_files(*(tmp_path / name for name in files), **options)

    return run


def form(header, *rows):
    stamped = (f"2024/03/01 9:{n:02}:00 AM GMT+1,{row}" for n, row in enumerate(rows))
    return {"form.csv": "\n".join([f"Timestamp,{header}", *stamped])}


def responses(names, wording, *rows):
    top = [QUALTRICS + names, *(["Start Date,Finished,Response ID," + wording] if wording else [])]
    return {
        "q.csv": "\n".join(
            [*top, *(f"2024-03-01 10:00:00,1,R_{n},{row}" for n, row in enumerate(rows))]
        )
    }


def task(number, *annotations, text=None):
    own = [{"completed_by": who, "result": list(results)} for who, *results in annotations]
    return {"id": number, "data": {"text": text or f"Text {number}"}, "annotations": own}


def tag(name, **value):
    return {"from_name": name, "value": value}


def choices_of(error):
    return [pair for choice in error.value.problems[0].choices for pair in choice.settings.items()]


def test_workers_keep_their_alias_across_batches_in_any_order(read):
    first = TURK + "Answer.x\nH1,1,AZ0000000001Q,Approved,a,yes\nH1,2,AB0000000001Q,Approved,a,no"
    second = TURK + "Answer.x\nH2,3,AM0000000001Q,Approved,b,no\nH2,4,AZ0000000001Q,Approved,b,yes"
    wanted = {
        ("H1", "Worker 3"): "yes",
        ("H1", "Worker 1"): "no",
        ("H2", "Worker 2"): "no",
        ("H2", "Worker 3"): "yes",
    }

    assert ratings_of(read({"a.csv": first, "b.csv": second})) == wanted
    assert ratings_of(read({"b.csv": second, "a.csv": first})) == wanted


@pytest.mark.parametrize(
    "options", [{}, {"where": {"WorkerId": "nobody"}}, {"raters": "AB0000000001Q"}]
)
def test_no_message_shows_a_workers_id(read, options):
    text = TURK + "Answer.x\nH1,1,AB0000000001Q,Approved,a,yes\nH1,2,AB0000000001Q,Approved,a,no"

    with pytest.raises(InputError, match="Worker 1") as error:
        read({"a.csv": text}, **options)
    assert "ab0000" not in str(error.value).lower()


def test_a_worker_can_be_excluded_by_real_id(read):
    rows = [
        f"H1,{n},A{n}0000000001Q,Approved,a,{answer}"
        for n, answer in enumerate(["yes", "no", "no"], 1)
    ]

    intake = read(
        {"a.csv": "\n".join([TURK + "Answer.x", *rows])}, exclude={"WorkerId": "A20000000001Q"}
    )

    assert ratings_of(intake) == {("H1", "Worker 1"): "yes", ("H1", "Worker 3"): "no"}


def test_prolific_ids_in_a_survey_are_aliased(read):
    files = responses("PROLIFIC_PID,Q1,Q2", "", f"{'5a' * 12},yes,no", f"{'6b' * 12},no,no")

    assert read(files).readings["rating"][0].raters == ("Worker 1", "Worker 2")


def test_mturk_answers_packed_in_json(read):
    def row(worker, calm):
        answers = json.dumps([{"tone": {"calm": calm, "sad": not calm}}]).replace('"', '""')
        return f'H1,{worker},A{worker},Approved,a,"{answers}"'

    intake = read({"a.csv": "\n".join([TURK + "Answer.taskAnswers", row(1, True), row(2, False)])})

    assert list(intake.readings) == ["Answer.tone"]
    assert ratings_of(intake) == {("H1", "Worker 1"): "calm", ("H1", "Worker 2"): "sad"}


def test_mturk_items_posted_again_are_the_same_items(read):
    first = TURK + "Answer.x\nH1,1,A1,Approved,a,yes\nH2,2,A1,Approved,b,no"
    second = TURK + "Answer.x\nH3,3,A2,Approved,b,no\nH4,4,A2,Approved,a,no"

    assert ratings_of(read({"a.csv": first, "b.csv": second}))["a", "Worker 2"] == "no"


@pytest.mark.parametrize("both", ["Joy;Fear", '"Joy, Fear"'])
def test_ticked_boxes_become_a_variable_each(read, both):
    files = form("Coder,Clip ID,Emotions", f"Ana,1,{both}", "Ben,1,Joy", "Ana,2,Fear", "Ben,2,Fear")

    assert ratings_of(read(files), "Emotions: Joy") == {
        ("1", "Ana"): "present",
        ("1", "Ben"): "present",
        ("2", "Ana"): "absent",
        ("2", "Ben"): "absent",
    }
    with pytest.raises(InputError, match="several codes") as error:
        read(files, variables={"Emotions": {}})
    assert choices_of(error) == [("variables", "Emotions: Fear"), ("variables", "Emotions: Joy")]


def test_a_comma_within_a_label_is_no_list(read):
    files = form("Coder,Clip ID,Clear?", 'Ana,1,"Yes, partly"', "Ben,1,Yes", "Ana,2,No", "Ben,2,No")

    assert ratings_of(read(files), "Clear?")["1", "Ana"] == "Yes, partly"


def test_questions_asked_of_each_item_are_separate_variables(read):
    files = form(
        "Email Address,Essay 1 [style],Essay 1 [logic],Essay 2 [style],Essay 2 [logic]",
        "a@x.org,1,2,3,4",
        "b@x.org,2,2,4,5",
    )
    intake = read(files, level="interval")
    wanted = {
        ("item 1", "a@x.org"): 2,
        ("item 2", "a@x.org"): 4,
        ("item 1", "b@x.org"): 2,
        ("item 2", "b@x.org"): 5,
    }

    assert ratings_of(intake, "Essay [logic]") == wanted
    assert ratings_of(read(files, **intake.options.model_dump()), "Essay [logic]") == wanted


def test_grids_that_may_be_items_or_variables_are_asked_about(read):
    files = form("Style [cat],Style [dog],Logic [cat],Logic [dog]", "1,2,3,4", "2,2,4,5")

    with pytest.raises(InputError, match="grids") as error:
        read(files)
    assert choices_of(error)[1] == ("item_columns", ["Logic [cat]", "Logic [dog]"])


def test_an_unnamed_rater_and_item_are_not_taken_for_respondents(read):
    rows = [
        f"{who},{what},{n},2"
        for who in ("Ana", "Ben")
        for n, what in enumerate(("cat", "dog", "eel"))
    ]

    with pytest.raises(InputError, match="may say who rated which item"):
        read(form("Kuka?,Mikä?,Tyyli,Sävy", *rows))


@pytest.mark.parametrize("wording", ["", "Your name,Rate clip 1,Rate clip 2,Rate clip 3"])
def test_qualtrics_with_header_rows_deleted(read, wording):
    intake = read(
        responses("rater,Q1,Q2,Q3", wording, "Ana,1,2,3", "Ben,2,2,4", "Cem,1,3,3"),
        level="interval",
    )

    assert len(ratings_of(intake)) == 9
    assert ratings_of(intake)["Q3", "Ben"] == 4


def test_qualtrics_question_can_be_named_by_its_wording(read):
    files = responses("Q1,Q2,Q3", "Kuka,Mikä,Sävy", "Ana,a,1", "Ben,a,2", "Ana,b,3", "Ben,b,3")

    intake = read(files, rater="Kuka", item="Q2", level="interval")

    assert list(intake.readings) == ["Q3"]
    assert ratings_of(intake)["a", "Ben"] == 2


def test_a_respondents_age_is_not_silently_an_item(read):
    with pytest.raises(InputError, match='"Q1" has higher numbers'):
        read(responses("Q1,Q2,Q3,Q4", "", "34,1,2,3", "51,2,2,4"))


def test_redcap_box_counts_only_where_its_form_was_opened(read):
    text = (
        "record_id,sign___1,sign___2,exam_complete\n1--1,1,0,0\n1--2,0,0,2\n2--1,0,1,2\n2--2,0,0,0"
    )

    assert ratings_of(read({"a.csv": text}), "sign___1") == {
        ("1", "Entry 1"): "1",
        ("1", "Entry 2"): "0",
        ("2", "Entry 1"): "0",
    }


def test_redcap_events_are_items_of_their_own(read):
    rows = [
        f"1--{entry},{event},{tone},2"
        for entry in (1, 2)
        for event, tone in (("pre", "sad"), ("post", "calm"))
    ]

    intake = read({"a.csv": "\n".join(["record_id,redcap_event_name,tone,exam_complete", *rows])})

    assert ratings_of(intake)["1 / post", "Entry 2"] == "calm"


def test_redcap_instances_are_raters_only_if_the_user_says_so(read):
    rows = [
        f"{record},exam,{n},{tone},2"
        for record in (1, 2)
        for n, tone in enumerate(("sad", "calm", "sad"), 1)
    ]
    files = {
        "a.csv": "\n".join(
            ["record_id,redcap_repeat_instrument,redcap_repeat_instance,tone,exam_complete", *rows]
        )
    }

    with pytest.raises(InputError, match="who rated") as error:
        read(files)
    assert choices_of(error)[0] == ("rater", "redcap_repeat_instance")
    ratings = ratings_of(read(files, rater="redcap_repeat_instance", raters=["1", "2"]))
    assert ratings == {("1", "1"): "sad", ("1", "2"): "calm", ("2", "1"): "sad", ("2", "2"): "calm"}


@pytest.mark.parametrize(("ana", "ben"), [("r1", "r2"), ("ana", "ben")])
def test_redcap_with_a_form_per_rater(read, ana, ben):
    header = f"record_id,tone_{ana},form_{ana}_complete,tone_{ben},form_{ben}_complete"

    intake = read({"a.csv": f"{header}\n1,sad,2,calm,2\n2,calm,2,calm,1\n3,sad,2,sad,2"})

    assert list(intake.readings) == ["tone"]
    assert ratings_of(intake)["1", ben] == "calm"


def test_redcap_with_a_record_per_rating(read):
    text = "record_id,patient_id,rater,tone,exam_complete\n1,P1,Ana,sad,2\n2,P1,Ben,calm,2\n3,P2,Ana,sad,2\n4,P2,Ben,sad,2"

    assert ratings_of(read({"a.csv": text}))["P1", "Ben"] == "calm"


def test_redcap_with_a_file_per_rater(read):
    files = {
        f"{name}.csv": f"record_id,tone,exam_complete\n1,{tone},2\n2,sad,2"
        for name, tone in (("Ana", "sad"), ("Ben", "calm"))
    }

    assert ratings_of(read(files)) == {
        ("1", "Ana"): "sad",
        ("2", "Ana"): "sad",
        ("1", "Ben"): "calm",
        ("2", "Ben"): "sad",
    }


def test_label_studio_installs_that_number_tasks_differently(read):
    calm, sad = (1, tag("tone", choices=["calm"])), (1, tag("tone", choices=["sad"]))
    files = {
        "Ana.json": [task(1, calm, text="a"), task(2, sad, text="b")],
        "Ben.json": [task(1, sad, text="b"), task(2, sad, text="a")],
    }

    assert ratings_of(read(files)) == {
        ("a", "Ana"): "calm",
        ("b", "Ana"): "sad",
        ("a", "Ben"): "sad",
        ("b", "Ben"): "sad",
    }


def test_leaving_out_an_annotator_keeps_the_tasks_other_annotations(read):
    tasks = [task(n, *((who, tag("stars", rating=n + who)) for who in (1, 2, 3))) for n in (1, 2)]

    ratings = ratings_of(read({"a.json": tasks}, raters=["1", "3"], level="interval"))

    assert ratings == {("1", "1"): 2, ("1", "3"): 4, ("2", "1"): 3, ("2", "3"): 5}


def test_label_studio_csv_with_json_in_its_cells(read):
    text = (
        "annotation_id,annotator,id,lead_time,stars,topic\n"
        '1,1,7,2.5,"[{""rating"": 4}]","{""choices"": [""war"", ""tax""]}"\n'
        '2,2,7,3.5,"[{""rating"": 2}]",war'
    )
    intake = read({"a.csv": text})

    assert ratings_of(intake, "stars") == {("7", "1"): "4", ("7", "2"): "2"}
    assert ratings_of(intake, "topic: tax") == {("7", "1"): "present", ("7", "2"): "absent"}


def test_a_choice_about_a_region_is_not_about_the_item(read):
    region = tag("tone", start=0, end=4, choices=["calm"])

    with pytest.raises(InputError, match="spans or regions"):
        read({"a.json": [task(1, (1, region), (2, region))]})


def prodigy_line(item, who, **fields):
    return {"_input_hash": item, "_annotator_id": who, "answer": "accept"} | fields


def test_in_a_binary_prodigy_task_reject_is_a_rating(read):
    lines = [
        prodigy_line(1, who, label=label, answer=answer)
        for label in ("WAR", "TAX")
        for who, answer in (("Ana", "accept"), ("Ben", "reject"))
    ]

    assert ratings_of(read({"a.jsonl": lines}), "TAX") == {
        ("1", "Ana"): "accept",
        ("1", "Ben"): "reject",
    }


def test_in_a_multiple_choice_prodigy_task_no_choice_is_a_rating(read):
    style = {"config": {"choice_style": "multiple"}}
    lines = [
        prodigy_line(1, "Ana", accept=["war"], **style),
        prodigy_line(1, "Ben", accept=[], **style),
    ]

    assert ratings_of(read({"a.jsonl": lines}), "accept: war") == {
        ("1", "Ana"): "present",
        ("1", "Ben"): "absent",
    }


def test_accepting_ones_own_prodigy_spans_is_no_rating(read):
    with pytest.raises(InputError, match="spans"):
        read({"a.jsonl": [prodigy_line(1, who, _view_id="ner_manual") for who in ("Ana", "Ben")]})


def test_an_empty_doccano_list_among_several_labels_is_asked_about(read):
    files = {
        f"{who}.jsonl": [{"id": 1, "text": "a", "label": labels}]
        for who, labels in (("Ana", ["war", "tax"]), ("Ben", []))
    }

    with pytest.raises(InputError, match="none applies"):
        read(files)
    assert ratings_of(read(files, blank="absent"), "label: war") == {
        ("1", "Ana"): "present",
        ("1", "Ben"): "absent",
    }


def test_rayyan_lists_exported_blind_are_joined(read):
    files = {
        f"{n}.csv": f'key,notes\nr1,"RAYYAN-INCLUSION: {{""{who}""=>""{vote}""}}"'
        for n, (who, vote) in enumerate([("Ana", "Maybe"), ("Ben", "Included")])
    }

    assert ratings_of(read(files)) == {("r1", "Ana"): "Maybe", ("r1", "Ben"): "Included"}


def test_a_list_in_plain_json_is_not_one_category(read):
    records = [
        {"item": 1, "rater": "Ana", "topic": ["war", "tax"]},
        {"item": 1, "rater": "Ben", "topic": ["war"]},
    ]

    assert list(read({"a.jsonl": records}).readings) == ["topic: tax", "topic: war"]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"a.json": [task(1, (1, tag("tone", choices=["a"]))), {"id": 2, "annotations": "x"}]},
            "row 2.*should be a list",
        ),
        ({"a.json": [task(1, (1, {"from_name": "tone"}))]}, "row 1.*lacks"),
        ({"a.jsonl": [prodigy_line(1, "Ana", accept="war")]}, "row 1.*should be a list"),
        (
            {"a.jsonl": [{"id": 1, "text": "a", "annotations": [{"label": 1, "user": 1}, {}]}]},
            'no "user"',
        ),
        ({"all.jsonl": [{"id": 1, "text": "a", "label": ["war"]}]}, "one file per member"),
        ({"a.ris": "TY  - JOUR\nTI  - A title"}, "cut off"),
        ({"a.csv": 'key,notes\nr1,"RAYYAN-INCLUSION: {""Ana""=>""Incl"'}, "row 2.*cut off"),
        ({"a.csv": TURK + "Answer.taskAnswers\nH1,1,A1,Approved,a,[{"}, "row 2.*JSON"),
        ({"a.csv": "Covidence #,Reviewer Name,Tone\n1,Consensus,sad"}, "only the consensus"),
        ({"a.csv": "Variable / Field Name,Form Name\nrecord_id,exam"}, "data dictionary"),
    ],
)
def test_unusable_exports_are_refused_with_the_cause(read, files, message):
    with pytest.raises(InputError, match=message):
        read(files)


@pytest.mark.parametrize(
    "document",
    [
        [
            {
                "item": "a",
                "ratings": [{"rater": "Ana", "tone": "sad"}, {"rater": "Ben", "tone": "calm"}],
            }
        ],
        {"item": ["a", "a"], "rater": ["Ana", "Ben"], "tone": ["sad", "calm"]},
        {
            "item": {"0": "a", "1": "a"},
            "rater": {"0": "Ana", "1": "Ben"},
            "tone": {"0": "sad", "1": "calm"},
        },
        {
            "0": {"item": "a", "rater": "Ana", "tone": "sad"},
            "1": {"item": "a", "rater": "Ben", "tone": "calm"},
        },
        {"columns": ["item", "rater", "tone"], "data": [["a", "Ana", "sad"], ["a", "Ben", "calm"]]},
    ],
)
def test_plain_json_in_other_shapes(read, document):
    assert ratings_of(read({"a.json": json.dumps(document)})) == {
        ("a", "Ana"): "sad",
        ("a", "Ben"): "calm",
    }


def test_worker_ids_typed_into_a_survey_are_aliased(read):
    files = responses(
        "Q1,Q2,Q3", "Enter your MTurk ID,Clip 1,Clip 2", "A1SIMULATED01,1,2", "A2SIMULATED02,2,2"
    )

    assert read(files).readings["rating"][0].raters == ("Worker 1", "Worker 2")


def test_an_item_question_is_found_by_its_answers(read):
    rows = [f"{who},T{n},{n % 2}" for who in ("Ana", "Ben") for n in range(8)]

    assert read(form("Judge,Equipo,Nota", *rows)).options.item == ["Equipo"]


def test_each_question_in_a_qualtrics_loop_is_a_variable(read):
    files = responses(
        "coder,1_Q2,1_Q3,2_Q2,2_Q3",
        "Coder,cat - Cute?,cat - Big?,eel - Cute?,eel - Big?",
        "Ana,1,2,3,4",
        "Ben,2,2,4,5",
    )

    assert ratings_of(read(files, level="interval"), "Q3")["item 2", "Ben"] == 5


def test_a_filter_on_finished_keeps_unfinished_responses(read):
    rows = [f"2024-03-01 10:00:00,{done},R_{done}abcdefghijklmn,{done},1" for done in (0, 1)]
    files = {"q.csv": "\n".join([QUALTRICS + "Q1,Q2", *rows])}

    assert len(ratings_of(read(files, where={"Finished": "*"}))) == 4


def test_a_forms_status_is_no_variable_in_capitals_either(read_text):
    table = "RECORD_ID,TONE,CODING_COMPLETE|1--1,calm,2|1--2,sad,1|2--1,sad,2|2--2,sad,2"

    assert list(read_text(table).readings) == ["TONE"]


def test_redcaps_own_missing_code_is_known_beside_a_stated_one(read):
    pain = ["1", "2", "UNK", "3", "REFUSED", "1", "2", "2", "3", "3"]
    rows = (f"{n // 2},form,{n % 2 + 1},{value},2" for n, value in enumerate(pain))
    header = "record_id,redcap_repeat_instrument,redcap_repeat_instance,pain,form_complete"

    found = read(
        {"redcap.csv": "\n".join([header, *rows])},
        rater="redcap_repeat_instance",
        missing=["REFUSED"],
        level="ordinal",
    )

    assert sorted(ratings_of(found).values()) == list("11222333")
