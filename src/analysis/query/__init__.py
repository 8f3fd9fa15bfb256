"""Questions about saved values: where something is, and what a table's records come to."""

from .finding import Found, Hit, find
from .literals import QueryError
from .records import Records
from .selecting import Result, Shown, query

__all__ = ["Found", "Hit", "QueryError", "Records", "Result", "Shown", "find", "query"]
