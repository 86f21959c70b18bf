"""`taipan explain`: the reference searcher at work, on chess and on smaller games."""
