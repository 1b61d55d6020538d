"""The Celery tasks, one to a file. Each claims a step, does it, commits, and sends what follows.

retrieve ─▶ plan ─▶ code ─▶ verify ─▶ finish ─▶ deliver
                     ▲        │
                     └────────┘ patch, or next hypothesis
"""
