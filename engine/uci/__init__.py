"""The UCI protocol: text in, calls on one engine, text out."""
