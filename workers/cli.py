"""`knotline COMMAND`. The library's commands start without Django, a database or a data folder."""

import argparse
import os
import sys
from importlib import import_module

from detection.commands import COMMANDS
from detection.errors import InputError

SITE_COMMANDS = {
    "serve": "run the site and, without REDIS_URL, inspect boards too",
    "worker": "run a Celery worker",
    "scheduler": "run Celery's scheduler, for workers started with --no-scheduler",
    "add_camera": "register a camera and print its token",
    "backup": "copy the running site to a folder",
    "restore": "load a backup into an empty site, on SQLite or Postgres",
    "rebuild_totals": "count the dashboards' totals again from the boards",
    "changepassword": "set a user's password",
}


def main() -> None:
    command = sys.argv[1] if len(sys.argv) > 1 else "--help"
    try:
        if command in ("-h", "--help"):
            print("usage: knotline COMMAND [--help]\n")
            print("\n".join(f"  {name:<16}{summary}" for name, summary in (SITE_COMMANDS | COMMANDS).items()))
            print("\n`knotline help` lists Django's own commands.")
        elif command in COMMANDS:
            sys.exit(_run_library_command(command))
        else:
            _run_site_command()
    except InputError as error:
        sys.exit(f"knotline {command}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _run_site_command() -> None:
    if any(argument.startswith("--demo") for argument in sys.argv):
        os.environ.setdefault("KNOTLINE_DATA_DIR", "~/.knotline-demo")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    try:
        execute_from_command_line(["knotline", *sys.argv[1:]])
    except OperationalError as error:
        raise InputError(f"Cannot use the database. Check DATABASE_URL: {' '.join(str(error).split())}") from error
    except OSError as error:
        raise InputError(str(error)) from error


def _run_library_command(command: str) -> int:
    module = import_module(f"detection.commands.{command}")
    parser = argparse.ArgumentParser(f"knotline {command}", description=module.__doc__)
    module.add_arguments(parser)
    try:
        return int(module.run(parser.parse_args(sys.argv[2:])))
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        raise InputError(str(error)) from error


if __name__ == "__main__":
    main()
