"""The command line. Commands import the analytics when they run, so that --help is instant."""
