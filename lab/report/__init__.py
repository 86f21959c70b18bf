"""HTML reports: each is one file that works offline."""
