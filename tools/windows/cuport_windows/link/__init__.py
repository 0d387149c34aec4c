"""lld-link in the place of link.exe and lib.exe."""
