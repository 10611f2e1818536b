"""pgsim new"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from pgsim.errors import InputError


def command(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file to write; .toml is added.")],
    like: Annotated[str | None, typer.Option(metavar="STUDY", help="Start from this study instead.")] = None,
) -> None:
    """Write a commented study file to start from.

    Example:
      pgsim new richer-start
      pgsim new my-token --like discount-token
      pgsim new my-rule --like subsidy    (a house rule in Python, whose file is copied too)
    """
    from pgsim.loading.catalogue import DATA
    from pgsim.loading.text import read_text, write_text
    from pgsim.parallel import notice
    from pgsim.study.plan import plan
    from pgsim.study.shipped import files_beside, find_study
    from pgsim.study.spec import Study

    path = Path(name if name.lower().endswith(".toml") else f"{name}.toml")
    if not name.strip() or path.name.startswith("."):
        raise InputError("The study needs a name, as in: pgsim new richer-start")
    if path.exists():
        raise InputError(f"{path} exists already. Choose another name.")
    original = DATA / "new-study.toml" if like is None else find_study(like)
    write_text(path, read_text(original))
    for code in files_beside(original):
        if (copy := path.with_name(code.name)).exists():
            notice(f"The study plays the rules in {copy}, which exists already and is left as it is.")
        else:
            write_text(copy, read_text(code))
            print(f"Wrote {copy}.")
    try:
        plan(Study(path))
    except InputError as error:  # such as a map that lies beside the original
        notice(f"It needs an edit before it can run. {error}")
    print(f"Wrote {path}. Edit it, then: pgsim run {shlex.quote(str(path))}")
