"""The analysis of one workbook: blocks, graph, values, ranges and tables."""
