"""The shared vocabulary: money, time, scenario, commands, events, messages and tools."""
