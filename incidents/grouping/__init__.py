"""Which reports, across articles, are of one happening."""
