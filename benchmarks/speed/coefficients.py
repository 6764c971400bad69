"""One statistic by one program. Run as a module, it prints the answer, CPU seconds and memory."""

import json
import resource
import subprocess
import sys
import time
from importlib import import_module as load

import numpy as np
import pandas as pd

import irrflow
from benchmarks.speed import r_peers
from benchmarks.speed.inputs import (
    LABELS,
    as_read,
    codes,
    long,
    rubric,
    scores,
    with_gaps,
    with_text_ids,
    words,
)

LONG = {"item": "item", "rater": "rater", "value": "value"}


def statsmodels_cohen(table):
    module = load("statsmodels.stats.inter_rater")
    return module.cohens_kappa(module.to_table(table, bins=5)[0]).kappa


def statsmodels_fleiss(table):
    module = load("statsmodels.stats.inter_rater")
    return module.fleiss_kappa(module.aggregate_raters(table, n_cat=5)[0])


def irrcac_fleiss(table):
    return (
        load("irrCAC.raw").CAC(pd.DataFrame(table), digits=12).fleiss()["est"]["coefficient_value"]
    )


def krippendorff_nominal(table):
    return load("krippendorff").alpha(table.T, level_of_measurement="nominal")


def krippendorff_ordinal(table):
    return load("krippendorff").alpha(table.T, level_of_measurement="ordinal")


def krippendorff_from_long(frame):
    return krippendorff_nominal(
        frame.pivot(index="item", columns="rater", values="value").to_numpy()
    )


def interrater_bootstrap(table):
    peer = load("interrater")
    semantics = peer.RatingsSemantics(table.shape[1], peer.UnorderedCategories(tuple("abcde")))
    ratings = peer.Ratings(table.astype(np.int8), semantics)
    return peer.KrippendorffAlphaAnalyzer(ratings, peer.KrippendorffAlphaConfig()).estimate().point


def pingouin_icc(frame):
    return load("pingouin").intraclass_corr(frame, "item", "rater", "value")["ICC"].iloc[1]


def crosstab_cohen(frame):
    table = pd.crosstab(*(frame[name] for name in frame)).to_numpy()
    return load("statsmodels.stats.inter_rater").cohens_kappa(table).kappa


def statsmodels_quadratic(frame):
    module = load("statsmodels.stats.inter_rater")
    table = np.column_stack([frame[name].cat.codes for name in frame])
    return module.cohens_kappa(module.to_table(table, bins=5)[0], wt="quadratic").kappa


def statsmodels_fleiss_of_words(frame):
    table = pd.factorize(frame.to_numpy().ravel())[0].reshape(frame.shape)
    return statsmodels_fleiss(table)


def factorized_krippendorff(frame):
    (item, items), (rater, raters), (value, _) = (pd.factorize(frame[name]) for name in LONG)
    table = np.full((len(items), len(raters)), np.nan)
    table[item, rater] = value
    return krippendorff_nominal(table)


def as_ordered(n):
    scale = pd.CategoricalDtype(LABELS, ordered=True)
    return words(n, 2).astype(scale)


def share_of_items(frame):
    parts = irrflow.measure(frame, "sum(part*)", item="item", rater="rater").components
    return parts["item"] / sum(parts.values())


# Title -> (input of n items, n, irrflow, peers)
CASES = {
    "Cohen's kappa, 1,000,000 items": (
        lambda n: codes(n, 2),
        1_000_000,
        irrflow.cohen_kappa,
        {"statsmodels": statsmodels_cohen, "irr": r_peers.irr_cohen, "psych": r_peers.psych_cohen},
    ),
    "Fleiss's kappa, 200,000 × 5": (
        lambda n: codes(n, 5),
        200_000,
        irrflow.fleiss_kappa,
        {"irrCAC": irrcac_fleiss, "statsmodels": statsmodels_fleiss, "irr": r_peers.irr_fleiss},
    ),
    "Alpha, 200,000 × 5": (
        lambda n: codes(n, 5),
        200_000,
        irrflow.krippendorff_alpha,
        {"krippendorff": krippendorff_nominal, "irr": r_peers.irr_alpha},
    ),
    "Alpha, 100,000 items, 2,000 raters, 5 each": (
        lambda n: long(codes(n, 5), 2000),
        100_000,
        lambda data: irrflow.krippendorff_alpha(data, **LONG),
        {"krippendorff": krippendorff_from_long},
    ),
    "Cohen's kappa, two columns of words, 400,000 rows": (
        lambda n: words(n, 2),
        400_000,
        irrflow.cohen_kappa,
        {"crosstab and statsmodels": crosstab_cohen},
    ),
    "Weighted kappa, ordered categoricals, 400,000 rows": (
        as_ordered,
        400_000,
        lambda data: irrflow.cohen_kappa(data, "quadratic"),
        {"statsmodels": statsmodels_quadratic},
    ),
    "Fleiss's kappa, a panel of words, 150,000 × 5": (
        lambda n: words(n, 5),
        150_000,
        irrflow.fleiss_kappa,
        {"factorize and statsmodels": statsmodels_fleiss_of_words},
    ),
    "Alpha, a long table with text ids, shuffled, 360,000 rows": (
        lambda n: as_read(with_text_ids(long(LABELS[codes(n, 3)]))),
        120_000,
        lambda data: irrflow.krippendorff_alpha(data, **LONG),
        {"factorize and krippendorff": factorized_krippendorff},
    ),
    "Nominal alpha, floats with 15% gaps, 150,000 × 5": (
        lambda n: with_gaps(codes(n, 5)),
        150_000,
        irrflow.krippendorff_alpha,
        {"krippendorff": krippendorff_nominal},
    ),
    "Ordinal alpha, floats with 15% gaps, 150,000 × 5": (
        lambda n: with_gaps(codes(n, 5)),
        150_000,
        lambda data: irrflow.krippendorff_alpha(data, "ordinal"),
        {"krippendorff": krippendorff_ordinal},
    ),
    "Ordinal alpha, floats with 15% gaps, 100,000 × 20": (
        lambda n: with_gaps(codes(n, 20)),
        100_000,
        lambda data: irrflow.krippendorff_alpha(data, "ordinal"),
        {"krippendorff": krippendorff_ordinal},
    ),
    "Alpha, a long table with text ids, shuffled, 20 raters, 2,000,000 rows": (
        lambda n: as_read(with_text_ids(long(LABELS[codes(n, 20)]))),
        100_000,
        lambda data: irrflow.krippendorff_alpha(data, **LONG),
        {"factorize and krippendorff": factorized_krippendorff},
    ),
    "Cohen's kappa, a list of 100,000 rows": (
        lambda n: codes(n, 2).tolist(),
        100_000,
        irrflow.cohen_kappa,
        {"statsmodels": lambda rows: statsmodels_cohen(np.array(rows))},
    ),
    "Alpha, 200 × 3": (
        lambda n: codes(n, 3),
        200,
        irrflow.krippendorff_alpha,
        {"krippendorff": krippendorff_nominal},
    ),
    "Ordinal alpha, 2,000 × 4": (
        lambda n: codes(n, 4),
        2000,
        lambda data: irrflow.krippendorff_alpha(data, "ordinal"),
        {"krippendorff": krippendorff_ordinal},
    ),
    "Interval alpha, 5,000 × 3 continuous": (
        lambda n: scores(n, 3),
        5000,
        lambda data: irrflow.krippendorff_alpha(data, "interval"),
        {
            "iaa-kit": lambda data: load("iaa_kit").alpha_value(data.tolist(), "interval"),
            "irr": r_peers.irr_interval_alpha,
        },
    ),
    "Alpha with an interval, 10,000 × 5": (
        lambda n: codes(n, 5),
        10_000,
        irrflow.krippendorff_alpha,
        {"interrater": interrater_bootstrap},
    ),
    "ICC, 100,000 × 5": (
        lambda n: long(scores(n, 5)),
        100_000,
        lambda data: irrflow.icc(data, **LONG),
        {"pingouin": pingouin_icc, "irr": r_peers.irr_icc, "psych": r_peers.psych_icc},
    ),
    "REML ICC, 20,000 items, 200 raters, 3 each": (
        lambda n: long(scores(n, 3), 200),
        20_000,
        lambda data: irrflow.icc(data, **LONG),
        {"lme4": r_peers.lme4_icc},
    ),
    "Variance components of a rubric, 5,000 items, 2 of 50 raters, 5 parts": (
        rubric,
        5000,
        share_of_items,
        {"lme4": r_peers.lme4_rubric},
    ),
}


def measure(title: str, program: str) -> dict[str, float]:
    make, n, ours, peers = CASES[title]
    compute = peers.get(program, ours)
    if not isinstance(compute, r_peers.InR):
        compute(make(300))  # imports are not part of the time
    data, times = make(n), []
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    while len(times) < (3 if isinstance(compute, r_peers.InR) else 7) and sum(times) < 2:
        start = time.process_time()
        answer = compute(data)
        answer, took = (
            answer if isinstance(answer, tuple) else (answer, time.process_time() - start)
        )
        times.append(took)
    added = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return {
        "answer": float(getattr(answer, "estimate", answer)),
        "seconds": min(times),
        "mb": added / 1000,
    }


if __name__ == "__main__":
    try:
        print(json.dumps(measure(*sys.argv[1:])))
    except subprocess.TimeoutExpired:
        print("null")
