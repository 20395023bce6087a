"""Running and scoring episodes on Dask workers. Only the process that started the run writes its folder."""

from etapp_langgraph.runner.cluster.connection import Cluster
from etapp_langgraph.runner.cluster.executor import cluster_executor
from etapp_langgraph.runner.cluster.packing import pack_arguments

__all__ = ["Cluster", "cluster_executor", "pack_arguments"]
