"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from ...adapters.dates import DateOrder

Column = Annotated[
    str | None, typer.Option(metavar="NAME", help="The column that holds the text, if its name is unusual.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="The files' encoding, if it is not recognised.")
]
Dates = Annotated[DateOrder | None, typer.Option(help="How to read 01/02/2024, if no other date tells.")]

JsonLines = Annotated[bool, typer.Option("--json", help="Print a line of JSON for every message.")]
Html = Annotated[Path | None, typer.Option("--html", metavar="OUT", help="Write the findings as one page.")]
RulesOnly = Annotated[bool, typer.Option("--rules-only", help="Use the word lists and rules, and no model.")]
Top = Annotated[int, typer.Option(metavar="N", min=0, max=5000, help="How many findings to print.")]
TOP = 50
