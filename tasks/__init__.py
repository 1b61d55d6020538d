"""The Celery tasks, one to a file.

poll ─▶ retrieve ─▶ plan ─▶ code ─▶ verify ─▶ resolve ─▶ deliver
                             ▲        │
                             └────────┘ patch, or next hypothesis
"""
