"""The tools over a folder of workbooks, and the MCP server that offers them."""

from .folder import FOLDER_TOOLS, Folder

__all__ = ["FOLDER_TOOLS", "Folder"]
