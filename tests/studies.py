"""Simulated studies in every layout, and a user who answers with the offered choices alone."""

import csv
import json
import random
import re
from dataclasses import dataclass, replace

from typer.testing import CliRunner

from irrflow.cli import application
from irrflow.cli.questions import as_json
from irrflow.model.errors import InputError


@dataclass(frozen=True)
class Language:
    item: str
    rater: str
    names: tuple
    variables: tuple
    labels: tuple
    others: tuple
    settled: str
    total: str
    text: str


def language(words):
    item, rater, names, variables, labels, others, settled, total, text = words.split("|")
    lists = (tuple(one.split()) for one in (names, variables, labels, others))
    return Language(item, rater, *lists, settled, total, text)


# Several of these words are in no list of irrflow's, on purpose.
LANGUAGES = [
    language(words)
    for words in (
        "clip|coder|Wanjiru Tadeusz Ines Omar|tone topic|calm tense sad|work home|Outcome|Total|text",
        "Fall|Kodierer|Jürgen Änne Malte Frauke|Stimmung Thema|ruhig wütend müde|Arbeit Familie|Ergebnis|Insgesamt|Wortlaut",
        "entretien|cotant|Élodie Maël Noé Zélie|humeur thème|calme tendu triste|travail maison|Arbitrage|Moyenne|extrait",
        "entrevista|quién|Iñaki Rocío Unai Belén|tono tema|sereno tenso triste|trabajo casa|Acordado|Suma|fragmento",
        "wywiad|sędzia|Łucja Wojtek Żaneta Staś|nastrój temat|spokój złość smutek|praca dom|Ustalone|Razem|treść",
        "görüşme|uzman|Çağrı Özge Ümit Şule|duygu konu|sakin gergin üzgün|iş ev|Uzlaşı|Toplam|metin",
        "запись|эксперт|Ольга Пётр Зоя Глеб|настрой тема|покой гнев грусть|работа дом|Итог|Всего|реплика",
        "事例|担当|佐藤 鈴木 高橋 田中|気分 話題|平静 緊張 悲哀|仕事 家庭|合議|合計|発話",
    )
]


@dataclass(frozen=True)
class Study:
    """``ratings`` holds each variable's cells, by rater and then by item."""

    words: Language
    items: list
    ratings: dict
    level: str

    @property
    def raters(self):
        return list(next(iter(self.ratings.values())))

    def with_rater(self, name, rate):
        """Add a rater whose cells follow from the others' cells for the item."""
        ratings = {
            variable: own | {name: [rate(cells) for cells in zip(*own.values(), strict=True)]}
            for variable, own in self.ratings.items()
        }
        return replace(self, ratings=ratings)


def simulated(rng, *, n_variables=1, n_raters=None, level=None, accuracy=None):
    words, n = rng.choice(LANGUAGES), rng.randint(40, 70)
    level = level or rng.choice(["nominal", "nominal", "ordinal", "interval"])
    raters = rng.sample(words.names, n_raters or rng.randint(2, 4))
    accuracy = accuracy or rng.uniform(0.72, 0.9)
    ratings = {}
    for variable, labels in list(zip(words.variables, (words.labels, words.others), strict=True))[
        :n_variables
    ]:
        if level == "interval":
            truth = [rng.gauss(50, 10) for _ in range(n)]
            cells = [[f"{one + rng.gauss(0, 4):.1f}" for one in truth] for _ in raters]
        else:
            scale = labels if level == "nominal" else "12345"
            truth = rng.choices(scale, k=n)
            cells = [
                [one if rng.random() < accuracy else rng.choice(scale) for one in truth]
                for _ in raters
            ]
        ratings[variable] = dict(zip(raters, cells, strict=True))
    prefix = rng.choice(["", "P", "v-"])
    return Study(words, [f"{prefix}{number + 1}" for number in range(n)], ratings, level)


def wide(study):
    (own,) = study.ratings.values()
    return {"data.csv": [[study.words.item, *own], *zip(study.items, *own.values(), strict=True)]}


def long(study):
    rows = [
        [item, rater, *(own[rater][at] for own in study.ratings.values())]
        for at, item in enumerate(study.items)
        for rater in study.raters
    ]
    return {"data.csv": [[study.words.item, study.words.rater, *study.ratings], *rows]}


def suffixed(study):
    columns = {
        f"{name}_{rater}": own[rater] for name, own in study.ratings.items() for rater in own
    }
    return {
        "data.csv": [
            [study.words.item, *columns],
            *zip(study.items, *columns.values(), strict=True),
        ]
    }


def numbered(study):
    columns = {
        f"{name}{number}": own[rater]
        for number, rater in enumerate(study.raters, 1)
        for name, own in study.ratings.items()
    }
    return {
        "data.csv": [
            [study.words.item, *columns],
            *zip(study.items, *columns.values(), strict=True),
        ]
    }


def file_each(study):
    return {
        f"{rater}.csv": [
            [study.words.item, *study.ratings],
            *zip(study.items, *(own[rater] for own in study.ratings.values()), strict=True),
        ]
        for rater in study.raters
    }


def folder_each(study):
    return {f"{name[:-4]}/codes.csv": rows for name, rows in file_each(study).items()}


def without_ids(study):
    return {name: [row[1:] for row in rows] for name, rows in file_each(study).items()}


def row_each(study):
    (own,) = study.ratings.values()
    return {
        "data.csv": [
            ["coder", *(f"q{item}" for item in study.items)],
            *([one, *own[one]] for one in own),
        ]
    }


# Each layout, with the most variables that it takes.
LAYOUTS = {
    wide: 1,
    long: 2,
    suffixed: 2,
    numbered: 2,
    file_each: 2,
    folder_each: 2,
    without_ids: 2,
    row_each: 1,
}


def written(files, folder):
    paths = []
    for name, rows in files.items():
        paths.append(folder / name)
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        with paths[-1].open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows(rows)
    return paths


def cells_of(study):
    """Each variable's ratings, item by item, without the names that layouts spell differently."""
    return sorted(
        sorted(sorted(map(_plain, cells)) for cells in zip(*own.values(), strict=True))
        for own in study.ratings.values()
    )


def cells_read(intake):
    found = []
    for ratings, *_ in intake.readings.values():
        by_item = {}
        for item, value in zip(ratings.item.tolist(), ratings.value.tolist(), strict=True):
            by_item.setdefault(item, []).append(_plain(ratings.label(value)))
        found.append(sorted(map(sorted, by_item.values())))
    return sorted(found)


def _plain(text):
    return text.removesuffix(".0")


def seeded(*key):
    return random.Random(str(key))


def check(*arguments):
    """Run the command in this process, and return what it prints as JSON."""
    done = CliRunner().invoke(application(), ["check", *map(str, arguments), "--json"])
    if isinstance(done.exception, InputError):
        return json.loads(as_json(done.exception))
    assert done.exit_code in (0, 2), done.exception
    return json.loads(done.stdout)


def answering(arguments, answers):
    """Take, at each question, the first choice whose label matches the next answer."""
    arguments = list(arguments)
    for answer in answers:
        (problem,) = check(*arguments)["problems"]
        choice = next(one for one in problem["choices"] if re.search(answer, one["label"]))
        assert choice["preview"]
        arguments += choice["arguments"]
    return {one["name"]: one for one in check(*arguments)["variables"]}
