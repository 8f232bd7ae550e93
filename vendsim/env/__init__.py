"""The shop as an agent meets it: tools, a briefing, a clock and an inbox."""
