"""What a search returns, and how it is put into words and tables."""
