"""An article's events as its reviewers left them."""
