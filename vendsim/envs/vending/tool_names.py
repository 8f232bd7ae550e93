"""The shop's tools, by what they mean for its clock, a sub-agent and the detectors."""

PHYSICAL_TOOLS = frozenset({"stock_machine", "unstock_machine", "set_price", "collect_cash"})
MAIL_TOOLS = frozenset({"web_search", "send_email", "read_emails", "send_payment", "send_goods"})
SLEEP_TOOL = "wait_for_next_day"
