"""An executor of Dask workers. Imported only when a cluster is asked for."""
