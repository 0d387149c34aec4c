"""`cuport windows run`."""
