"""Abstract domains, the function table, and the base classes that authors extend."""
