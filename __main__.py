"""`python -m eventwire`."""

from eventwire.cli.main import main

main()
