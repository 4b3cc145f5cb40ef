"""Learn and teach best-subset regression."""
