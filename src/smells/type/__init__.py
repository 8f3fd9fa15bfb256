"""What the value analysis shows of a formula: errors, values of the wrong kind, branches never taken."""
