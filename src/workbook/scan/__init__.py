"""The cell scanner: the XML of rows to arrays, with NumPy calls for each megabyte and no Python call for each cell.

pieces    cuts a part into runs of whole rows, and has lxml respell a part that is written unusually
buffer    reads numbers, column letters and text at many offsets at once
tags      finds the tags and attributes of a piece
lots      joins pieces into lots of a megabyte
feeder    makes the lots ahead, on a second thread
strings   reads shared and inline text
values    reads what each cell saved
patterns  gives formulas one key when they are fills of each other
formulas  turns `<f>` tags into sources
table     sorts cells by column, and spreads array formulas over their extents
cells     runs all that over a batch of sheets
"""
