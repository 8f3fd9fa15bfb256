"""Rules about a cell that departs from the pattern that it belongs to."""
