"""The experiment: the range-request protocol against a plain listing of the cells. See docs/models.md."""
