"""`python -m pgsim` is the `pgsim` command."""

from pgsim.cli.main import main

if __name__ == "__main__":
    main()
