"""What works on engines: commands, matches, statistics and reports."""
