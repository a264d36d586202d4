"""One module for each file format, whose `read` takes a `Reading` and yields its documents."""
