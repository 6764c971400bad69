"""Names of occasions that carry their order in their meaning, such as test and retest."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from irrflow.readers.formats.labels import fold, ranks_in

# Steps run from early to late, and are written without accents, spaces or hyphens.
_STEPS = (
    "test|teste|prueba, retest|reteste|retesto|hertest|tekrartest|wiederholung",
    "pre|pretest|preteste|prae|pra|pratest|before|prior|vor|vorher|vortest|antes|avant|prima|voor"
    "|voormeting|once|oncesi|ontest, "
    "mid|during|wahrend|durante|pendant|tijdens, "
    "post|posttest|postest|pos|posteste|after|nach|nachher|nachtest|despues|depois|apres|dopo"
    "|nameting|sonra|sonrasi|sontest, "
    "followup|fu|katamnese|seguimiento|seguimento|suivi|takip|izlem",
    "baseline|basal|lineabase|linhadebase|initial|inicial|nulmeting|baslangic, "
    "followup|fu|retest|post|posttest|endline|final|katamnese|seguimiento|seguimento|suivi|takip",
    "original|initial|first, repeat|repeated|again|retest|recode|rerating|last|final",
    "first|erste|erster|erstes|primero|primera|primer|primeiro|primeira|premier|premiere|primo"
    "|prima|eerste|birinci|ilk, "
    "second|zweite|zweiter|zweites|segundo|segunda|deuxieme|seconde|secondo|seconda|tweede|ikinci, "
    "third|dritte|dritter|drittes|tercero|tercera|tercer|terceiro|terceira|troisieme|terzo|terza"
    "|derde|ucuncu, "
    "fourth|vierte|vierter|viertes|cuarto|cuarta|quarto|quarta|quatrieme|vierde|dorduncu, "
    "fifth|funfte|funfter|funftes|quinto|quinta|cinquieme|vijfde|besinci, sixth",
    "one|eins|uno|um|un|een|bir, two|zwei|dos|dois|deux|due|twee|iki, "
    "three|drei|tres|trois|tre|drie|uc, four|vier|cuatro|quatro|quatre|quattro|dort, five, six",
    "i, ii, iii, iv, v, vi, vii, viii, ix, x",
)
_MONTH_STEPS = (
    "january|jan|januar|janner|enero|janeiro|janvier|gennaio|januari|ocak, "
    "february|feb|februar|febrero|fevereiro|fevrier|febbraio|februari|subat, "
    "march|mar|marz|marzo|marco|mars|maart|mart, april|apr|abril|avril|aprile|nisan, "
    "may|mai|mayo|maio|maggio|mei|mayis, june|jun|juni|junio|junho|juin|giugno|haziran, "
    "july|jul|juli|julio|julho|juillet|luglio|temmuz, august|aug|agosto|aout|augustus|agustos, "
    "september|sep|sept|septiembre|setembro|septembre|settembre|eylul, "
    "october|oct|oktober|okt|octubre|outubro|octobre|ottobre|ekim, "
    "november|nov|noviembre|novembro|novembre|kasim, "
    "december|dec|dezember|dez|diciembre|dezembro|decembre|dicembre|aralik"
)
_MONTHS, *_SEQUENCES = map(ranks_in, (_MONTH_STEPS, *_STEPS))
HALF_A_YEAR = 6
_NUMBER = re.compile(r"(?:(?<!\S)-)?\d{1,18}")
_YEARS = range(1900, 2100)

Key = tuple[int, ...]


def numbers_in(label: str) -> Key:
    """A year counts before the rest, as in "Q4 2026"."""
    return tuple(sorted(map(int, _NUMBER.findall(label)), key=lambda one: one not in _YEARS))


def sequence_keys(labels: Sequence[str]) -> list[Key] | None:
    """Return keys that sort the labels in time, if their words leave no doubt about that."""
    numbers = list(map(numbers_in, labels))
    for names in _names(labels):
        if all(name in _MONTHS for name in names):
            return _of_months([_MONTHS[name] for name in names], numbers)
        for steps in (one for one in _SEQUENCES if all(name in one for name in names)):
            keys = [(steps[name], *own) for name, own in zip(names, numbers, strict=True)]
            # With "pre 2" and "post 1", the words say one thing and the numbers another.
            rising = [key[1:] for key in sorted(keys)]
            if len(set(keys)) == len(keys) and rising == sorted(rising):
                return keys
    return None


def _names(labels: Sequence[str]) -> Iterator[list[str]]:
    """Yield the labels' letters, and then those of the words that not all of them share."""
    plain = (unicodedata.normalize("NFD", fold(label)) for label in labels)
    words = [re.findall(r"[^\W\d_]+", re.sub("[\u0300-\u036f]", "", text)) for text in plain]
    for shared in (set(), set.intersection(*map(set, words))):
        yield ["".join(word for word in own if word not in shared) for own in words]


def _of_months(months: list[int], numbers: list[Key]) -> list[Key] | None:
    """Without years, September may have come before March or after it."""
    pairs = list(zip(months, numbers, strict=True))
    if all(own and own[0] in _YEARS for own in numbers):
        return [(own[0], month, *own[1:]) for month, own in pairs]
    is_plain = len(set(numbers)) == 1 and max(months) - min(months) < HALF_A_YEAR
    return [(month,) for month in months] if is_plain else None
