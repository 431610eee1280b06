"""Pure functions over observed pages: their trees, addresses, lists and facts."""
