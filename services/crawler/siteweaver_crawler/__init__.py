"""Maps a site: its functionally distinct states, and the transitions between them."""
