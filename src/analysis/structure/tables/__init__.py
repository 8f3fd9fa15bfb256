"""The fourth step of the structure fixpoint: neighbouring lists become tables, with headers and labels."""
