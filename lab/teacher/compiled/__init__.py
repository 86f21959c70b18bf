"""The teacher's inner loops. They have a folder of their own, as an edit here recompiles."""
