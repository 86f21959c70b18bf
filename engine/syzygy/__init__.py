"""Reads Ronald de Man's Syzygy endgame tables. docs/tablebases.md explains the format.

`probe.probe_wdl` is compiled, and any kernel may call it with the record that a
`files.TableFiles` provides. `prober.Prober` serves Python, and adds DTZ for the root.
"""
