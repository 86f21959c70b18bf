"""One module a command: `taipan NAME` calls `run` in the module of that name."""
