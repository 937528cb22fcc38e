"""What operators, attributes, subscripts and built-in functions do to values."""
