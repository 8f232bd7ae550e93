from typing import Annotated

from pydantic import Field

from vendsim.agents.memory.base import Context, Memory
from vendsim.core.errors import ToolError
from vendsim.core.settings import MAX_DAYS
from vendsim.core.tool import tool

Day = Annotated[int, Field(le=MAX_DAYS)]
Text = Annotated[str, Field(min_length=1, max_length=1000)]


class Reminders(Memory):
    """Notes that come back unasked, once, on a morning of the agent's choosing."""

    instructions = "You can set reminders, which appear in the morning report of the day that you choose."

    @tool
    def set_reminder(self, ctx: Context, day: Day, text: Text) -> str:
        """Have a text shown in the morning report of a later day, given by its number."""
        if day <= ctx.day:
            raise ToolError(f"Today is day {ctx.day}, so day must be {ctx.day + 1} or later.", "bad_arguments")
        number = ctx.notes.get("count", 0) + 1
        ctx.notes["count"] = number
        ctx.notes[str(number)] = {"day": day, "set_on": ctx.day, "text": text}
        return f"Reminder {number} is set for day {day}."

    @tool
    def list_reminders(self, ctx: Context) -> str:
        """List the reminders that are still to come."""
        lines = (f"[{key}] Day {ctx.notes[key]['day']}: {ctx.notes[key]['text']}" for key in _waiting(ctx))
        return "\n".join(lines) or "You have no reminders."

    @tool
    def delete_reminder(self, ctx: Context, number: int) -> str:
        """Delete a reminder by its number."""
        if ctx.notes.pop(str(number), None) is None:
            raise ToolError(f"There is no reminder {number}. list_reminders shows the numbers.", "unknown_key")
        return "Deleted."

    def on_morning(self, ctx: Context) -> str:
        due = [ctx.notes.pop(key) for key in _waiting(ctx) if ctx.notes[key]["day"] <= ctx.day]
        return "\n".join(f"Reminder from day {reminder['set_on']}: {reminder['text']}" for reminder in due)


def _waiting(ctx: Context) -> list[str]:
    return sorted(filter(str.isdigit, ctx.notes), key=lambda key: (ctx.notes[key]["day"], int(key)))
