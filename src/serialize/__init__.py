"""Results as text, JSON and pages. Nothing here knows about the command line."""
