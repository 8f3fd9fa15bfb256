"""The visual report: one page that holds its own data, styles and scripts.

Python decides what the page may know and which rows and columns it shows. The scripts in `assets/` only draw.
"""

from .page import map_html, report_html

__all__ = ["map_html", "report_html"]
