"""A run's report.html and its exports."""

from etapp_langgraph.eval.report.exports import markdown, records, write_records
from etapp_langgraph.eval.report.page import write_report

__all__ = ["markdown", "records", "write_records", "write_report"]
