"""`edgewise run`: from selected files to the results of their campaigns."""
