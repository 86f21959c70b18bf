"""The efficiently updatable neural network. docs/network.md explains it."""
