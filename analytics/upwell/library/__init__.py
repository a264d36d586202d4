"""The durable store of documents, marks and subscriptions."""

from upwell.library.documents import Change
from upwell.library.intake import Intake, Tally
from upwell.library.library import Library
from upwell.library.preferences import ReportedAlert, Rule
from upwell.library.subscriptions import Subscription

__all__ = ["Change", "Intake", "Library", "ReportedAlert", "Rule", "Subscription", "Tally"]
