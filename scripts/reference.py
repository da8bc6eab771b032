"""Prints docs/cli.md from the command's own help."""

import click

from gdviz.cli.commands import gdviz

print("# Command reference\n\nGenerated from the command's help by `make reference`.")
root = click.Context(gdviz, info_name="gdviz", terminal_width=110, **gdviz.context_settings)
for name, command in gdviz.commands.items():
    print(f"\n## gdviz {name}\n\n```text\n{command.get_help(click.Context(command, root, name))}\n```")
