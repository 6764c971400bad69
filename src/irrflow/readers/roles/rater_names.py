"""Matching a rater to the names in a setting, which may be those before or after renaming."""

from collections.abc import Iterable

from irrflow.readers.formats.labels import label_key, wildcard
from irrflow.settings.design import DesignOptions


def current_name(name: str, options: DesignOptions) -> str:
    names = options.rater_names.items()
    return next((new for old, new in names if label_key(old) == label_key(name)), name)


def rater_called(name: str | None, raters: Iterable[str], options: DesignOptions) -> str | None:
    """Return the one of the ``raters``, who have their current names, that a setting means."""
    known = {label_key(one): one for one in raters}
    keys = map(label_key, (name, current_name(name, options)) if name else ())
    return next((known[key] for key in keys if key in known), None)


def is_among(name: str, patterns: Iterable[str | None], options: DesignOptions) -> bool:
    tests = (wildcard(one) for own in patterns if own for one in {own, current_name(own, options)})
    return any(fits(name) or fits(current_name(name, options)) for fits in tests)


def has_role(name: str, options: DesignOptions) -> bool:
    """Test for the reference or a model."""
    return is_among(name, (*options.models, options.reference), options)
