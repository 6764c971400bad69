"""Well-known scales of words, whose order is not the alphabet's."""

import re
from collections.abc import Iterator, Sequence

from irrflow.readers.formats.labels import fold, label_key, ranks_in

FEWEST_STEPS = 3
# Steps run from low to high. Words whose order is a matter of taste share a step.
_POLAR = (
    "strongly {0}|very {0}|completely {0}|totally {0}|extremely {0}|{0} strongly, "
    "{0}|mostly {0}|moderately {0}, somewhat {0}|slightly {0}, "
    "neutral|neither|mixed|neither {0} nor {1}|neither {1} nor {0}, "
    "somewhat {1}|slightly {1}, {1}|mostly {1}|moderately {1}, "
    "strongly {1}|very {1}|completely {1}|totally {1}|extremely {1}|{1} strongly"
)
_POLES = (
    ("disagree", "agree"),
    ("dissatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("negative", "positive"),
    ("unimportant", "important"),
    ("difficult", "easy"),
)
_STEPS = (
    *(_POLAR.format(*poles) for poles in _POLES),
    "never, almost never|very rarely, rarely|seldom, sometimes|occasionally, "
    "often|frequently|usually|very often|most of the time, almost always, always",
    "none|absent, very low, low, medium|mid|middle|moderate|average|intermediate, high, very high",
    "none|absent|normal, minimal|slight, mild, moderate, moderately severe|marked, severe, "
    "very severe|extreme|profound",
    "very poor|very bad|terrible, poor|bad, fair|average|acceptable|adequate|satisfactory|ok, "
    "good, very good, excellent|outstanding",
    "not at all, slightly|a little|a little bit, somewhat|moderately, "
    "quite a bit|very|very much|a lot, extremely",
    "none, very weak, weak, moderate|medium, strong, very strong",
    "none, very small, small, medium|moderate, large, very large",
    "much worse, worse, same|no change|unchanged|about the same, better, much better",
    "beginner|novice, intermediate|competent, advanced|proficient, expert",
    "beginning|emerging, developing|approaching, proficient|meeting|competent, "
    "accomplished|advanced, exemplary|exceeding",
    "no, probably no|probably not, maybe|partly|partially|unsure, probably yes|probably, yes",
    "nie|niemals, fast nie|sehr selten, selten, manchmal|gelegentlich, oft|häufig, "
    "fast immer|sehr oft|sehr häufig|meistens, immer",
    "nunca, casi nunca|raramente|rara vez, a veces|às vezes, a menudo|frecuentemente|frequentemente, "
    "casi siempre|quase sempre, siempre|sempre",
    "jamais, rarement, parfois, souvent, toujours",
    "hiç|hiçbir zaman|asla, nadiren, bazen|ara sıra, sık sık|sıklıkla|genellikle|çoğu zaman, "
    "her zaman|daima",
    "sehr niedrig|sehr gering|muy bajo|muy baja|çok düşük|çok az, "
    "niedrig|gering|bajo|baja|baixo|faible|basso|laag|düşük|az, "
    "mittel|medio|media|médio|moyen|gemiddeld|orta, hoch|alto|alta|élevé|hoog|yüksek|çok, "
    "sehr hoch|muy alto|muy alta|çok yüksek",
    "keine|ninguno|aucun|yok, leicht|leve|léger|hafif, mittel|moderado|modéré|orta, "
    "schwer|grave|severo|sévère|ağır|şiddetli",
    "ungenügend, mangelhaft, ausreichend, befriedigend, gut, sehr gut",
    "suspenso|insuficiente, aprobado|suficiente, bien, notable, sobresaliente",
    "sehr schlecht|muy malo|muy mala|çok kötü, schlecht|malo|mala|kötü|zayıf, "
    "mittel|mittelmäßig|regular|orta, gut|bueno|buena|iyi, "
    "sehr gut|muy bueno|muy buena|çok iyi|pekiyi, ausgezeichnet|excelente|mükemmel",
    "gar nicht|überhaupt nicht|nada, kaum|wenig|poco, etwas|mittelmäßig|algo, "
    "ziemlich|bastante, sehr|mucho",
    *(
        f"{verb} gar nicht zu|{verb} überhaupt nicht zu, {verb} nicht zu, {verb} eher nicht zu, "
        f"teils teils|teils/teils|weder noch|neutral, {verb} eher zu, {verb} zu, "
        f"{verb} voll zu|{verb} völlig zu|{verb} voll und ganz zu"
        for verb in ("stimme", "trifft")
    ),
    "totalmente en desacuerdo|muy en desacuerdo, en desacuerdo, "
    "ni de acuerdo ni en desacuerdo|neutral|indiferente, de acuerdo, "
    "totalmente de acuerdo|muy de acuerdo",
    "kesinlikle katılmıyorum|hiç katılmıyorum, katılmıyorum, kararsızım, katılıyorum, "
    "kesinlikle katılıyorum|tamamen katılıyorum",
    "i, ii, iii, iv, v, vi, vii, viii, ix, x",
)
_SCALES = list(map(ranks_in, _STEPS))
_GRADE = re.compile(r"([a-g])([+*-]?)")
_SIGNS = {"-": -1, "": 0, "+": 1, "*": 1}
_NUMBERED = re.compile(r"\D*?(-?\d+)(?!\d)\D*")


def _grades(labels: Sequence[str]) -> dict[str, int]:
    found = {label: _GRADE.fullmatch(label_key(label).replace("–", "-")) for label in labels}
    return {label: _SIGNS[one[2]] - 3 * ord(one[1]) for label, one in found.items() if one}


def _numbered(labels: Sequence[str]) -> dict[str, int]:
    """Rank labels that carry their own number, such as "2 = rarely" or "Level 3"."""
    found = {label: _NUMBERED.fullmatch(re.sub(r"(?<=\w)-", " ", label)) for label in labels}
    return {label: int(one[1]) for label, one in found.items() if one and len(one[1]) < 9}


def _ranked(labels: Sequence[str]) -> Iterator[dict[str, int]]:
    """Yield the ranks of the labels on each scale that most of them belong to."""
    keys = {label: re.sub(r"[ _-]+", " ", fold(label)) for label in labels}
    worded = (
        {label: scale[key] for label, key in keys.items() if key in scale} for scale in _SCALES
    )
    for ranks in (*worded, _grades(labels)):
        if len(ranks) >= FEWEST_STEPS and 2 * len(ranks) > len(labels):
            yield ranks


def in_scale_order(labels: Sequence[str], *, by_number: bool = False) -> list[str] | None:
    """Return the labels from low to high, if each is a different step of one known scale."""
    for ranks in (*[_numbered(labels)] * by_number, *_ranked(labels)):
        if FEWEST_STEPS <= len(set(ranks.values())) == len(labels):
            return sorted(labels, key=ranks.__getitem__)
    return None


def beside_a_scale(labels: Sequence[str]) -> list[str]:
    """Return the one or two labels without which the others are a known scale."""
    if in_scale_order(labels, by_number=True):
        return []
    ranks = max(_ranked(labels), key=len, default={})
    strays = [label for label in labels if label not in ranks]
    return strays if len(strays) <= 2 and in_scale_order(list(ranks)) else []


def with_unused_grades(steps: Sequence[str]) -> list[str]:
    """Fill in the letter grades that lie between those used. Many scales have no E and no F+."""
    ranks = _grades(steps)
    if len(ranks) < len(steps):
        return list(steps)
    signs = ("-", "", "+") if any(step[-1] in "+-−–" for step in steps) else ("",)
    every = _grades([letter + sign for letter in "DCBA" for sign in signs])
    low, high = min(ranks.values()), max(ranks.values())
    unused = {rank: grade for grade, rank in every.items() if low < rank < high}
    return [grade for _, grade in sorted((unused | {r: g for g, r in ranks.items()}).items())]


def corrected_order(labels: Sequence[str]) -> list[str] | None:
    """Return the words of a known scale from low to high, if they run neither up nor down."""
    ranks = max(_ranked(labels), key=len, default={})
    given = list(ranks.values())
    if all(len(label) == 1 for label in ranks):  # single letters may stand for words
        return None
    if sorted(given) in (given, given[::-1]):
        return None
    return sorted(ranks, key=ranks.__getitem__)
