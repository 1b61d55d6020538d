"""The tables. Changing one takes a migration; a test compares the two."""
