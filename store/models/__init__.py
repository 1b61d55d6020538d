"""What workers share about remote models."""
