"""Libraries as data: the schema, its effects, and a TOML file for each library."""
