"""Results as documents, in each of the formats that the command writes."""
