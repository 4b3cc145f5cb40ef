"""Interactive demonstrations."""
