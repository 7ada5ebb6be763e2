"""Reading tables as people save them. Polars is imported only when a whole file is read."""
