"""Campaign reports with pictures, as one page that needs no script and no network."""
