"""How large and how deep an input may be. docs/formats.md states these figures."""

MEGABYTE = 1024 * 1024

RECORD = 16 * MEGABYTE  # one line, cell, citation or text file
FEED = 64 * MEGABYTE
MESSAGE = 64 * MEGABYTE  # one e-mail, with its attachments
WHOLE_FILE = 512 * MEGABYTE  # a JSON document or an unpacked workbook, which are held in memory
SHEET_CELLS = 50_000_000  # rows times columns, empty cells included
GZIP_RATIO = 300  # text shrinks by 3 to 30; checked once RECORD bytes have come out
