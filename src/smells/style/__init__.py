"""The smells of Hermans, Pinzger and van Deursen (ICSM 2012, ICSE 2012), each a metric with three thresholds."""
