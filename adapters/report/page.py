"""The report: one page that loads nothing, for its owner's eyes only."""

from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

from ...core.assessment import Level, Reason
from ...core.errors import InputError
from ..links import web_link
from .findings import Findings, gravity, printable

_HERE = Path(__file__).parent


def check_destination(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse before the work, not after it."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a file. Give --html a name such as report.html")
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"{path} is one of the files to read. Give --html another name")
    try:
        NamedTemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise _unwritable(path, error) from None


def write_report(path: Path, title: str, findings: Findings, why: Callable[[Iterable[Reason]], str]) -> None:
    from jinja2 import Environment, StrictUndefined

    style, script, template = (
        (_HERE / f"report.{kind}").read_text("utf-8") for kind in ("css", "js", "html")
    )
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"printable": printable, "web_link": web_link, "why": why}
    ranked = findings.ranked()
    page = environment.from_string(template).generate(
        title=title,
        made=datetime.now().astimezone(),
        findings=findings,
        ranked=ranked,
        gravity=gravity,
        levels=sorted(set(Level) - {Level.NONE}, reverse=True),
        sources=Counter(finding.row.source for finding in ranked).most_common(),
        style=style,
        script=script,
        digest=lambda code: b64encode(sha256(code.encode()).digest()).decode(),
    )
    # A new file, made for its owner only: an old one may be open to others, and stays whole until the end.
    try:
        with NamedTemporaryFile("w", encoding="utf-8", newline="", dir=path.parent, delete=False) as draft:
            try:
                draft.writelines(page)
                draft.close()
                Path(draft.name).replace(path)
            finally:
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot write {path}: {error.strerror}. Give --html another place")
