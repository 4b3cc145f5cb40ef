"""The arithmetic of the searches: arrays in, arrays out."""
