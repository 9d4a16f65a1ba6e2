"""The ``assign`` and ``grade`` commands. They import their work late, so that --help is quick."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

MasterFile = Annotated[
    Path,
    typer.Argument(exists=True, dir_okay=False, help="The notebook with solutions and tests."),
]
Files = Annotated[
    list[Path] | None,
    typer.Option(
        "--file", exists=True, help="A file or folder that the notebook reads. May be repeated."
    ),
]
Seconds = Annotated[float, typer.Option(min=0.1, help="Processor seconds allowed for each cell.")]
Memory = Annotated[int, typer.Option(min=100, help="Megabytes allowed for each notebook.")]
Trust = Annotated[
    bool,
    typer.Option("--trust", help="Run the code unconfined, with all your own rights."),
]


def assign(
    master: MasterFile,
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the handout.")],
    files: Files = None,
    seconds: Seconds = 30,
    memory: Memory = 2048,
    trust: Trust = False,
) -> None:
    """Check a homework master, then write the handout for students."""
    from coursekit.homework import confinement, handout
    from coursekit.homework.kernels import Limits
    from coursekit.homework.master import read_master

    with _explained():
        source = read_master(master, _absolute(files))
        # A master is the instructor's own code. Confining it shows that it can be graded so.
        limits = Limits(seconds, memory, confined=not (trust or confinement.why_unavailable()))
        target = handout.assign(source, out, limits)
    tested = sum(part.points for part in source.questions if not part.by_hand)
    typer.echo(f"The master earns all {tested:g} tested points, and its blank earns none.")
    if source.points > tested:
        typer.echo(f"Another {source.points - tested:g} are for answers that you mark.")
    typer.echo(f"Wrote {target}")


def grade(
    master: MasterFile,
    submissions: Annotated[
        Path, typer.Argument(exists=True, help="A folder, or the zip from Canvas or Moodle.")
    ],
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for marks and feedback.")],
    roster: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="The class list, to check ids against."),
    ] = None,
    gradebook: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A Canvas gradebook or Moodle worksheet."),
    ] = None,
    column: Annotated[str | None, typer.Option(help="The gradebook's column to fill.")] = None,
    fill_flagged: Annotated[
        bool,
        typer.Option(
            "--fill-flagged", help="Fill in totals that await written marks or are in doubt."
        ),
    ] = False,
    files: Files = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Notebooks to run at once. By default, one a core.")
    ] = None,
    seconds: Seconds = 30,
    memory: Memory = 2048,
    trust: Trust = False,
) -> None:
    """Grade a class's notebooks. Run it again to add written marks, or to carry on."""
    from coursekit.homework import grading
    from coursekit.homework.kernels import Limits
    from coursekit.homework.master import read_master

    with _explained():
        report = grading.grade(
            read_master(master, _absolute(files)),
            submissions,
            out,
            Limits(seconds, memory, confined=not trust),
            roster=roster,
            gradebook=gradebook,
            column=column,
            fill_flagged=fill_flagged,
            jobs=jobs,
        )
    for line in report:  # a student's text must not steer the terminal
        typer.echo("".join(letter if letter.isprintable() else "?" for letter in line))


def _absolute(files: list[Path] | None) -> tuple[Path, ...]:
    return tuple(file.absolute() for file in files or ())


@contextmanager
def _explained() -> Iterator[None]:
    from coursekit.homework.notebook import HomeworkError

    try:
        yield
    except (HomeworkError, OSError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(1) from error
    except KeyboardInterrupt as interrupt:
        typer.echo("Interrupted. Run the same command to carry on.", err=True)
        raise typer.Exit(130) from interrupt
