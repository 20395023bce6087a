"""A run's report.html and its exports."""

from etapp_langgraph.results.report.exports import markdown, records, write_records
from etapp_langgraph.results.report.page import write_report

__all__ = ["markdown", "records", "write_records", "write_report"]
