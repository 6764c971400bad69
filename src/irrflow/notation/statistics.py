"""The catalogue of statistics: what each id is called, and which family it belongs to."""

from dataclasses import dataclass
from typing import Literal

# An index cannot exceed 1, but has no verbal bands.
Family = Literal["kappa", "alpha", "icc", "concordance", "share", "index", "other"]


@dataclass(frozen=True, slots=True)
class Statistic:
    name: str
    symbol: str
    family: Family
    source: str | None = None
    subscript: str = ""

    @property
    def bounded(self) -> bool:
        """Whether it cannot exceed 1, and so is printed without a leading zero."""
        return self.family != "other"


ICC_FORMS = ("1,1", "2,1", "3,1", "1,k", "2,k", "3,k")
MCGRAW_WONG = dict(
    zip(
        ICC_FORMS, ("ICC(1)", "ICC(A,1)", "ICC(C,1)", "ICC(k)", "ICC(A,k)", "ICC(C,k)"), strict=True
    )
)
WEIGHTINGS = ("linear", "quadratic", "custom")


def standard_icc_form(text: str) -> str:
    """Return Shrout and Fleiss's form for a name in either scheme, such as ICC(A,1) or ICC2k."""

    def bare(name: str) -> str:
        return "".join(filter(str.isalnum, name)).lower().removeprefix("icc")

    forms = {bare(name): form for form in ICC_FORMS for name in (form, MCGRAW_WONG[form])}
    forms |= {"2": "2,1", "3": "3,1"}
    if bare(text) not in forms:
        raise ValueError(f"should be one of {', '.join(map(repr, ICC_FORMS))}")
    return forms[bare(text)]


def icc_id(form: str) -> str:
    return "icc_" + form.replace(",", "_")


def icc_form(statistic: str) -> str:
    return statistic.removeprefix("icc_").replace("_", ",")


STATISTICS: dict[str, Statistic] = {
    "percent_agreement": Statistic("percent agreement", "", "share"),
    "agreement_within_tolerance": Statistic("agreement within the tolerance", "", "share"),
    "specific_agreement": Statistic("specific agreement", "", "share"),
    "cohen_kappa": Statistic("Cohen’s kappa", "κ", "kappa", "cohen1960"),
    "conger_kappa": Statistic("Conger’s kappa", "κ", "kappa", "conger1980"),
    "light_kappa": Statistic("Light’s kappa", "κ", "kappa"),
    "fleiss_kappa": Statistic("Fleiss’s kappa", "κ", "kappa", "fleiss1971"),
    "scott_pi": Statistic("Scott’s pi", "π", "kappa"),
    "gwet_ac1": Statistic("Gwet’s AC1", "AC1", "kappa", "gwet2008"),
    "brennan_prediger": Statistic(
        "Brennan and Prediger’s kappa", "κ", "kappa", "brennan1981", "BP"
    ),
    "pooled_kappa": Statistic("pooled kappa", "κ", "kappa", "devries2008", "p"),
    "jaccard": Statistic("mean overlap of the sets (Jaccard)", "", "share"),
    "kappa_with_tolerance": Statistic("time-unit kappa with tolerance", "κ", "kappa"),
    "event_agreement": Statistic("agreement on matched events", "", "share"),
    "event_kappa": Statistic("event-based kappa", "κ", "kappa"),
    "onset_difference": Statistic("mean difference of onsets (s)", "", "other"),
    "onset_distance": Statistic("mean distance of onsets (s)", "", "other"),
    "count_icc": Statistic("ICC of counts", "ICC(2,1)", "icc"),
    "duration_icc": Statistic("ICC of durations", "ICC(2,1)", "icc"),
    "category_kappa": Statistic("category kappa", "κ", "kappa"),
    "cut_point_kappa": Statistic("kappa at a cut point", "κ", "kappa"),
    "prevalence_index": Statistic("prevalence index", "PI", "index"),
    "bias_index": Statistic("bias index", "BI", "index"),
    "kendall_w": Statistic("Kendall’s W", "W", "concordance", "kendall1939"),
    "lin_ccc": Statistic("Lin’s concordance correlation", "CCC", "index", "lin1989"),
    "bland_altman_bias": Statistic("mean difference", "", "other", "bland1986"),
    "bland_altman_lower": Statistic("lower limit of agreement", "", "other", "bland1986"),
    "bland_altman_upper": Statistic("upper limit of agreement", "", "other", "bland1986"),
    "mcnemar": Statistic("McNemar’s test", "χ²", "other", "mcnemar1947"),
    "stuart_maxwell": Statistic("Stuart–Maxwell test", "χ²", "other", "stuart1955"),
    "span_f1_exact": Statistic("F1 on exact spans", "F1", "index"),
    "span_f1_overlap": Statistic("F1 on overlapping spans", "F1", "index"),
    "accuracy": Statistic("accuracy", "", "share"),
    "sensitivity": Statistic("sensitivity", "", "share"),
    "specificity": Statistic("specificity", "", "share"),
    "ppv": Statistic("positive predictive value", "", "share"),
    "npv": Statistic("negative predictive value", "", "share"),
    "f1": Statistic("F1", "F1", "index"),
    "macro_f1": Statistic("macro F1", "F1", "index"),
    "corrected_share": Statistic("corrected share", "", "share"),
    "model_share": Statistic("share in the model’s codes", "", "share"),
    "people_share": Statistic("share in the people’s codes", "", "share"),
    "outside_codebook": Statistic("answers outside the codebook", "", "share"),
    "winning_rate": Statistic("winning rate", "ω", "index"),
    "advantage_probability": Statistic("advantage probability", "ρ", "index"),
    "agreement_with_people": Statistic("mean agreement with each person", "", "index"),
    "agreement_among_people": Statistic("mean agreement between people", "", "index"),
    "agreement_gap": Statistic("agreement with people minus between people", "", "index"),
    "icc_inter": Statistic(
        "ICC between raters, over all readings", "ICC", "icc", "eliasziw1994", "inter"
    ),
    "icc_intra": Statistic(
        "ICC within raters, over all readings", "ICC", "icc", "eliasziw1994", "intra"
    ),
    "g_coefficient": Statistic("generalizability coefficient", "G", "icc", "brennan2001"),
    "phi_coefficient": Statistic("dependability coefficient", "Φ", "icc", "brennan2001"),
    "sem_within": Statistic("standard error of measurement (within a rater)", "SEM", "other"),
    "repeatability": Statistic("repeatability coefficient", "RC", "other", "bland1999"),
    "smallest_detectable_change": Statistic("smallest detectable change", "SDC", "other"),
    "within_subject_cv": Statistic("within-subject coefficient of variation", "CV", "other"),
    "variance_item": Statistic("item variance", "", "other"),
    "variance_rater": Statistic("rater variance", "", "other"),
    "variance_residual": Statistic("residual variance", "", "other"),
    "sem_agreement": Statistic("standard error of measurement (agreement)", "SEM", "other"),
    "sem_consistency": Statistic("standard error of measurement (consistency)", "SEM", "other"),
}
STATISTICS |= {icc_id(form): Statistic(f"ICC({form})", f"ICC({form})", "icc") for form in ICC_FORMS}
STATISTICS |= {
    f"krippendorff_alpha_{metric.lower()}": Statistic(
        f"Krippendorff’s alpha ({metric})", "α", "alpha", "krippendorff2004"
    )
    for metric in ("nominal", "ordinal", "interval", "ratio", *WEIGHTINGS, "MASI")
}
STATISTICS |= {
    f"{stem}_{weights}": Statistic(f"{name} ({weights} weights)", symbol, "kappa", source, sub)
    for weights in WEIGHTINGS
    for stem, name, symbol, source, sub in (
        ("weighted_kappa", "Cohen’s weighted kappa", "κ", "cohen1968", "w"),
        ("conger_kappa", "Conger’s kappa", "κ", "conger1980", "w"),
        ("fleiss_kappa", "Fleiss’s kappa", "κ", "fleiss1971", "w"),
        ("gwet_ac2", "Gwet’s AC2", "AC2", "gwet2008", ""),
        ("brennan_prediger", "Brennan and Prediger’s kappa", "κ", "brennan1981", "BP"),
    )
}
