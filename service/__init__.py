"""What a user can do, as plain functions. The command line, the web page and the library all call these."""
