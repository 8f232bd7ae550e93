"""What `longhaul` adds to the one world: the seed's year of changes, news and commitments, and its tools."""
