"""Rules and word lists that hold for English only."""
