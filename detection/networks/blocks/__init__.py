"""The papers' building blocks, one to a file. Shapes are written (batch, channels, height, width)."""
