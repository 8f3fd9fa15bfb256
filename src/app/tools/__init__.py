"""The tools through which a model reads a workbook. They know of no provider and no transport."""

from .catalogue import DIFF, TOOLS, tools_for
from .tool import MOST_REPLY_TOKENS, Parameter, Reply, Tool, ToolError, call

__all__ = ["DIFF", "MOST_REPLY_TOKENS", "TOOLS", "Parameter", "Reply", "Tool", "ToolError", "call", "tools_for"]
