"""Checking a vault: the rules, their findings, and accepting a rewrite."""

from muster.vault.lint.decisions import accept_rewrites
from muster.vault.lint.linter import lint, recent_findings
from muster.vault.lint_rules import RULES
from muster.vault.note_checks.finding import ERROR, LintFinding

__all__ = ["ERROR", "RULES", "LintFinding", "accept_rewrites", "lint", "recent_findings"]
