"""One file that takes a ready environment to a host with no network."""
