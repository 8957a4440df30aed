"""The tools that every Python agent here offers."""

import os
from pathlib import Path


def get_weather(city: str) -> str:
    """Get the current weather in a city."""
    return "sunny"


def find_order(email: str) -> str:
    """Find the number of a customer's latest order by their email address."""
    return "A-17"


def refund_order(order: str) -> str:
    """Refund an order to the customer's card."""
    Path(os.environ["REFUND_FILE"]).write_text(order)
    return "refunded"


TOOLS = [get_weather, find_order, refund_order]
SYSTEM = "You are a shop's assistant. Use your tools."
