"""The lab's HTML report: the answer first, then each variable in detail."""

from irrflow.report.lab.page import VariableSection, page, panels

__all__ = ["VariableSection", "page", "panels"]
