"""How large a schema may be. docs/schemas.md lists the same figures."""

MAX_BYTES = 1_000_000
MAX_TYPES = 1000
MAX_ROLES = 100
MAX_CHOICES = 500
MAX_EXAMPLES = 50
MAX_NAME = 100
MAX_TEXT = 5000
MAX_PATTERN = 500
MAX_DEPTH = 20
MAX_NODES = 200_000
