"""The gdviz command."""

import os
import signal

import click

from gdviz.cli.commands import gdviz
from gdviz.errors import GdvizError, InputError


def main() -> None:
    # BLAS threads gain nothing on two columns, and spin on cores that drawing needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Both then unwind as Ctrl-C does, which stops the workers and removes partial files.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        code = gdviz.main(prog_name="gdviz", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        code = error.exit_code
    except GdvizError as error:
        click.echo(f"Error: {error}", err=True)
        code = 2 if isinstance(error, InputError) else 1
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted. Earlier outputs are untouched.", err=True)
        code = 130
    raise SystemExit(code)
