"""The Snakemake workflow, run for real on the example study."""

import os
import re
import shutil

import openpyxl
import pytest
from commands import command, edit, estimate, results
from pypdf import PdfReader
from support import EXPORTS, HAS_PANGO, ROOT, needs_pango, needs_shared

WRITTEN = ("reliability.json", "report.html", "report.pdf" if HAS_PANGO else "manuscript.html")


def pending(study):
    """Return how many jobs of each rule a run would start."""
    plan = command("run", "--study", study, "--", "--dry-run").stdout
    jobs = dict(re.findall(r"^(\w+) +(\d+)$", plan, re.MULTILINE))
    return {rule: int(count) for rule, count in jobs.items() if rule not in ("all", "total")}


def test_the_report_finds_the_two_planted_faults_and_nothing_else(built):
    found = [
        (variable["name"], finding["kind"], finding["category"], finding["raters"])
        for variable in results(built)["variables"]
        for finding in variable["findings"]
    ]

    assert found == [
        ("play", "low_category", "parallel", []),
        ("warmth", "rater_bias", None, ["coder_3"]),
    ]


def test_the_subset_is_split_from_the_rest(built):
    chosen, rest = (
        (built / "results/subset" / name).read_text("utf-8").splitlines()
        for name in ("reliability_items.csv", "remaining_items.csv")
    )

    assert (len(chosen) - 1, len(rest) - 1) == (60, 240)


def test_bare_snakemake_gives_the_same_bytes_and_no_output_holds_a_path(built, study):
    shutil.rmtree(study / "results")

    command("--snakefile", ROOT / "Snakefile", "--cores", "1", program="snakemake", cwd=study)

    for name in WRITTEN:
        assert (study / "results" / name).read_bytes() == (built / "results" / name).read_bytes(), (
            name
        )
    for path in filter(os.path.isfile, (study / "results").rglob("*")):
        assert str(study.parent).encode() not in path.read_bytes()


def test_nothing_reruns_when_an_export_is_only_touched(study):
    (study / "config/data/coder_1.csv").touch()

    assert pending(study) == {}


def test_an_edited_export_reruns_everything_even_with_an_old_time_stamp(study):
    export = study / "config/data/coder_2.csv"
    edit(export, "solitary", "parallel")
    os.utime(export, (0, 0))

    assert pending(study).keys() == {"ingest", "subset", "estimate", "flag", "report"}


@pytest.mark.parametrize(
    ("old", "new", "jobs"),
    [
        ("tolerance: 10", "tolerance: 5", {"estimate": 1, "flag": 1}),
        ("level: ordinal", "level: ordinal\n    standard: .8", {"flag": 1}),
        ("seed: 1", "seed: 2", {"subset": 1, "flag": 1}),
        ("raters: coders", "raters: observers", {}),
    ],
)
def test_a_changed_setting_reruns_only_what_depends_on_it(study, old, new, jobs):
    edit(study / "config/config.yaml", old, new)

    assert pending(study) == jobs | {"report": 1}


@needs_pango
def test_a_labs_own_template_reruns_only_the_report_and_reaches_no_file(study):
    (study / "templates/prose").mkdir(parents=True)
    (study / "templates/prose/method.html").write_text(
        "<p>In our words. {{ method.results() }}</p>"
    )
    (study / "secret.css").write_text('body::before { content: "LEAKED" }')
    (study / "templates/manuscript").mkdir()
    (study / "templates/manuscript/print.css").write_text(
        f'body {{}} </style><link rel="stylesheet" href="{(study / "secret.css").as_uri()}"><style>'
    )

    assert pending(study) == {"report": 1}
    command("run", "--study", study)
    first_page = PdfReader(study / "results/report.pdf").pages[0].extract_text()
    assert "In our words." in first_page
    assert "LEAKED" not in first_page


def test_a_template_that_fails_while_the_pdf_is_being_set_leaves_no_pdf(study):
    (study / "templates/lab").mkdir(parents=True)
    (study / "templates/lab/page.html").write_text("{{ no_such_value }}")

    said = command("run", "--study", study, status=2).stderr

    assert "A template fails" in said
    assert "Traceback" not in said
    assert not list((study / "results").glob("re*.*"))


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("data/coder_2.csv", "solitary", "solitry", 'Change it to "solitary"'),
        ("config.yaml", "seed:", "sead:", 'Did you mean "seed"?'),
    ],
)
def test_a_failed_run_exits_2_and_leaves_no_older_report(study, file, old, new, cause):
    edit(study / "config" / file, old, new)

    assert cause in command("run", "--study", study, status=2).stderr
    assert not list((study / "results").glob("re*.*"))


def test_strict_exits_1_below_the_standard(study):
    edit(study / "config/config.yaml", "level: nominal", "level: nominal\n    standard: .9")

    assert "below the standard" in command("run", "--study", study, "--strict", status=1).stdout


def test_without_pango_the_other_outputs_are_written_and_one_message_says_what_to_install(
    study, tmp_path
):
    (tmp_path / "weasyprint.py").write_text(
        "raise OSError(\"cannot load library 'libpango-1.0-0'\")"
    )
    edit(study / "config/config.yaml", "seed: 1", "seed: 2")

    done = command("run", "--study", study, env=os.environ | {"PYTHONPATH": str(tmp_path)})

    assert done.stderr.count("apt install libpango") == 1
    assert {path.name for path in (study / "results").glob("re*.*")} == {
        "report.html",
        "report.docx",
        "reliability.json",
    }


@needs_shared
@pytest.mark.parametrize(
    ("case", "options", "variable", "statistic", "value"),
    [
        ("long-facebook-posts", "--level nominal", "pop_elite", "fleiss_kappa", 0.336644),
        ("two-columns-no-item-id", "", "rating", "cohen_kappa", 0.933633),
        ("cp1252-semicolon-screening", "", "rating", "cohen_kappa", 0.771513),
        (
            "long-semicolon-news-tone",
            "--variable Economisch --variable Toon_Kop --level nominal",
            "Toon_Kop",
            "krippendorff_alpha_nominal",
            0.514801,
        ),
        (
            "file-per-coder-meta-analysis",
            "--variable researchDesign --variable inLabAdministration --level nominal",
            "researchDesign",
            "cohen_kappa",
            -0.148936,
        ),
    ],
)
@needs_pango
def test_real_exports_reach_the_report_unedited(
    tmp_path, case, options, variable, statistic, value
):
    command(
        "init",
        *(EXPORTS / "spreadsheet" / case).glob("*.csv"),
        *options.split(),
        "--study",
        tmp_path,
    )
    command("run", "--study", tmp_path)

    (found,) = (one for one in results(tmp_path)["variables"] if one["name"] == variable)
    assert (found["primary"], estimate(found, statistic)["estimate"]) == (
        statistic,
        pytest.approx(value, abs=1e-6),
    )
    assert f"= {value:.2f}".replace("0.", ".").replace("-", "−") in (
        tmp_path / "results/report.html"
    ).read_text("utf-8")
    assert (
        "Interrater Reliability"
        in PdfReader(tmp_path / "results/report.pdf").pages[0].extract_text()
    )


def test_an_anonymous_study_names_no_coder_in_any_output(study):
    edit(study / "config/config.yaml", "sample:", "report:\n  anonymous: true\nsample:")

    command("run", "--study", study)

    published = [path for path in (study / "results").rglob("*.*") if "work" not in path.parts]
    assert [path.name for path in published if b"coder_" in path.read_bytes()] == []
    assert "Coder C scores higher" in (study / "results/report.html").read_text("utf-8")


def test_results_that_snakemake_has_no_record_of_are_made_again(study):
    shutil.rmtree(study / ".snakemake")
    edit(study / "config/config.yaml", "raters: coders", "raters: observers")

    command("run", "--study", study)

    assert "Three observers" in (study / "results/fragments/method.md").read_text("utf-8")


@pytest.mark.parametrize("name", ["report.docx", "tables/estimates.csv"])
def test_a_deleted_output_comes_back(study, name):
    (study / "results" / name).unlink()

    command("run", "--study", study)

    assert (study / "results" / name).exists()


@pytest.mark.skipif(os.name == "nt", reason="its jobs are submitted to bash")
def test_the_cluster_executor_gives_the_same_bytes(built, study):
    edit(study / "config/config.yaml", "tolerance: 10", "tolerance: 5")
    command("run", "--study", study, "--", "--until", "flag")
    edit(study / "config/config.yaml", "tolerance: 5", "tolerance: 10")
    cluster = ["--executor=cluster-generic", "--jobs=2", "--seconds-between-status-checks=1"]
    submit = "--cluster-generic-submit-cmd=echo {rule} >> submitted.txt; bash"

    command("run", "--study", study, "--", *cluster, submit)

    assert {"estimate", "flag", "report"} <= set(
        (study / "submitted.txt").read_text("utf-8").split()
    )
    for name in WRITTEN:
        assert (study / "results" / name).read_bytes() == (built / "results" / name).read_bytes(), (
            name
        )


@needs_pango
def test_an_unchanged_study_does_not_even_start_the_workflow(built):
    before = sorted((built / ".snakemake/log").iterdir())

    assert "Up to date" in command("run", "--study", built).stdout
    assert sorted((built / ".snakemake/log").iterdir()) == before


def test_scripts_in_the_study_folder_are_not_run(study):
    for name in ("signal", "pickle", "numpy"):
        (study / f"{name}.py").write_text("raise SystemExit('the script ran')")
    shutil.rmtree(study / "results")

    assert "the script ran" not in command("run", "--study", study).stderr


def test_snakemakes_own_directory_option_is_followed(study, tmp_path):
    other = shutil.copytree(study / "config", tmp_path / "other/config").parent
    edit(other / "config/config.yaml", "raters: coders", "raters: observers")

    command("run", "--study", study, "--", "--directory", other)

    assert "Three observers" in (other / "results/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    "options", [["--dry-run"], ["--until", "ingest"], ["--summary"], ["results/work/sample.json"]]
)
def test_strict_never_judges_a_report_that_was_not_brought_up_to_date(study, options):
    edit(study / "config/config.yaml", "level: nominal", "level: nominal\n    standard: .9")

    refused = command("run", "--study", study, "--strict", "--", *options, status=2)

    assert "needs a whole run" in refused.stderr
    assert (
        "below the standard"
        in command("run", "--study", study, "--strict", "--", "--cores=1", status=1).stdout
    )


def test_the_final_data_lose_a_decision_when_its_sheet_goes(study):
    def origins():
        return (study / "results/final_data.csv").read_text(encoding="utf-8").count(",consensus,")

    command("consensus", "--study", study)
    book = openpyxl.load_workbook(path := study / "sheets/consensus_1.xlsx")
    header, *rows = book.worksheets[0].iter_rows()
    names = [cell.value for cell in header]
    row = next(row for row in rows if row[names.index("Variable")].value == "play")
    row[names.index("Decision")].value = "parallel"
    book.save(path)
    command("run", "--study", study)
    assert origins() == 1
    shutil.rmtree(study / "sheets")

    command("run", "--study", study)

    assert origins() == 0
