"""Python runs this in each process that a test starts."""

import loopback_only  # noqa: F401
