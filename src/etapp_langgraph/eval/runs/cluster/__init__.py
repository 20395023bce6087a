"""Playing and scoring episodes on Dask workers. Only the process that started the run writes its folder."""

from etapp_langgraph.eval.runs.cluster.connection import Cluster
from etapp_langgraph.eval.runs.cluster.crew import hire_cluster

__all__ = ["Cluster", "hire_cluster"]
