"""From mentions to incidents, and the export formats."""
