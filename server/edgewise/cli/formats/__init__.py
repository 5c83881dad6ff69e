"""A finished run as a document, in each of the formats that `edgewise run` writes."""
