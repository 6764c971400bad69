"""The Flask application, and the guards that keep it to this computer's own page."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, g, make_response, request
from werkzeug.exceptions import HTTPException

from irrflow.locations import TEMPLATES
from irrflow.model.errors import InputError, Problem
from irrflow.readers.formats.limits import MEGABYTE
from irrflow.web.rendering import render
from irrflow.web.routes import calculator, home, ratings, report, settings, sheets, training
from irrflow.web.studies import Studies
from irrflow.web.uploads import MOST_BYTES

MOST_REQUEST_BYTES = MOST_BYTES + MEGABYTE
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_OUR_FAULT = Problem(
    "irrflow met a fault of its own. Your study is saved.",
    "The window in which irrflow was started has the details; please report them.",
)


def create_app(studies: Studies, port: int) -> Flask:
    app = Flask(__name__, static_folder=TEMPLATES / "web/static", static_url_path="/static")
    app.config.update(MAX_CONTENT_LENGTH=MOST_REQUEST_BYTES, MAX_FORM_PARTS=10_000)
    hosts = {name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")}

    @app.url_value_preprocessor
    def take_the_name(_: str | None, values: dict[str, Any] | None) -> None:
        g.name = (values or {}).pop("study", None)

    @app.before_request
    def only_our_own_page() -> None:
        """Another site can reach loopback through the browser, or by pointing its name here."""
        host = request.headers.get("Host", "").lower()
        if host not in hosts or request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "irrflow answers only its own page.")

    @app.before_request
    def open_the_study() -> None:
        g.studies, g.held = studies, ExitStack()
        if g.name is not None:
            g.study = studies.all().get(g.name) or abort(404, "There is no such study here.")
            g.held.enter_context(g.study.lock)

    @app.teardown_request
    def let_go(_: BaseException | None) -> None:
        g.pop("held", ExitStack()).close()

    app.after_request(_guarded)
    app.register_error_handler(InputError, _refusal)
    app.register_error_handler(OSError, _bad_disk)
    app.register_error_handler(HTTPException, _bad_request)

    of_a_study = Blueprint("study", __name__, url_prefix="/studies/<study>")
    for screens in (settings, training, ratings, sheets, report):
        of_a_study.register_blueprint(screens.routes)
    for routes in (home.routes, calculator.routes, of_a_study):
        app.register_blueprint(routes)
    return app


def _guarded(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cache-Control"] = "no-store"
    if request.path.endswith(".js") and response.status_code == 200:
        response.mimetype = "text/javascript"  # Windows' registry may call it plain text
    return response


def _refusal(error: InputError) -> Response:
    """A slip in the input is an ordinary answer, which the page shows beside its form."""
    return make_response(render("refusal.html", problems=error.problems))


def _bad_disk(error: OSError) -> Response:
    mend = "Close it if it is open in Excel or Word, and check that its folder can be written to."
    name = Path(error.filename2 or error.filename or "").name or None
    return _refusal(InputError(Problem(f"This cannot be used: {error.strerror}.", mend, name)))


def _bad_request(error: HTTPException) -> tuple[Response, int]:
    problem = _OUR_FAULT if error.code == 500 else Problem(error.description or "", "")
    return _refusal(InputError(problem)), error.code or 500
