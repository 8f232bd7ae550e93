"""An agent that is a program with its own loop. Its tool calls come over MCP, and each becomes one step."""

import json
import os
import queue
import secrets
import socket
import threading
import time
from concurrent.futures import Future
from pathlib import Path

from vendsim.agents.openai_wire import since_last_reply
from vendsim.agents.program import Program
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import AgentSpec
from vendsim.core.agent import Action, Agent, Observation
from vendsim.core.errors import INTERRUPTED, InputError, Paused, require
from vendsim.core.model import extra_of
from vendsim.core.records import MessageRecord, OutputRecord
from vendsim.core.text import clean
from vendsim.store.journal import Journal

THREAD = "program"
SECONDS_TO_END_ITSELF = 5
MAX_REPLIES_A_STEP = 500
"""With no call to a tool, no time passes and no limit of the scenario's is ever reached."""
_POLL_SECONDS = 0.1
_CHARACTERS_QUOTED = 300
_WHOLE_OUTPUT = "All that it printed is in v_program_output."


class ProgramAgent(Agent):
    def __init__(
        self, spec: AgentSpec, services: AgentServices, journal: Journal, timeout: float, stop: threading.Event
    ) -> None:
        self._spec = spec
        self._services = services
        self._journal = journal
        self._timeout = timeout
        self._stop = stop
        self._seat = _Seat()
        self._program: Program | None = None
        self._mcp: _McpServer | None = None
        self._messages_written = journal.count(MessageRecord, services.operator)
        services.server.exchanges = []

    def act(self, observation: Observation) -> Action:
        """The program gets a step's result only now, when that step is in the store."""
        self._seat.show(observation)
        program = self._program = self._program or self._start(observation)
        server = self._services.server
        server.active_at = time.monotonic()
        polled_at = time.monotonic()
        while (action := self._seat.next_action()) is None or server.failure:
            if server.failure:
                raise server.failure
            if self._stop.is_set():
                raise Paused(INTERRUPTED)
            if len(server.exchanges or ()) >= MAX_REPLIES_A_STEP:
                calls = f"called its model {MAX_REPLIES_A_STEP} times in a row, and no tool"
                raise Paused(f"Its program {calls}, on day {observation.day}.")
            if time.monotonic() - polled_at > 1:  # Time spent suspended is no sign of a hang.
                server.active_at = time.monotonic()
            polled_at = time.monotonic()
            self._check_alive(program, observation, idle_seconds=0 if server.is_busy else polled_at - server.active_at)
        return action

    def observe(self, observation: Observation) -> None:
        for message in self._take_transcript():
            self._services.record(message)
        if observation.outcome:
            self._services.server.is_over = True
            self._seat.show(observation)

    def close(self) -> None:
        if self._mcp is None:
            return
        has_ended = self._seat.observe().outcome is not None
        status = self._program.stop(SECONDS_TO_END_ITSELF if has_ended else 0) if self._program else 0
        operator = self._services.operator
        output = OutputRecord(
            operator=operator,
            number=self._journal.count(OutputRecord, operator) + 1,
            step=self._seat.observe().step,
            exit_status=status,
            text=self._program.output if self._program else "",
        )
        try:
            self._journal.save_now(output)
        finally:
            self._seat.close()
            self._mcp.close()
            self._services.server.close()
        if not has_ended and not self._journal.uncommitted(MessageRecord):
            for message in self._take_transcript():
                self._journal.save_now(message)

    def _start(self, observation: Observation) -> Program:
        services = self._services
        if observation.step:
            services.note_anomaly(f"Its program was started again on day {observation.day}, with only its folder.")
        self._mcp = _McpServer(self._seat)
        variables = {
            "VENDSIM_MCP_URL": self._mcp.url,
            "VENDSIM_MCP_TOKEN": self._mcp.token,
            "VENDSIM_FOLDER": str(self.folder),
            "VENDSIM_AGENT_SEED": str(self.seed),
        }
        unproxied = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"]))
        variables |= {"no_proxy": unproxied, "NO_PROXY": unproxied}
        if self._spec.model:
            address = services.server.url
            variables |= {"OPENAI_BASE_URL": address, "OPENAI_API_BASE": address, "OPENAI_API_KEY": services.server.key}
        return Program(self._spec.command, Path(self._spec.command_folder or ""), variables, bool(self._spec.model))

    def _check_alive(self, program: Program, observation: Observation, idle_seconds: float) -> None:
        status = program.exit_status
        if status is None and idle_seconds <= self._timeout:
            return
        program.stop()
        last_words = " ".join(program.output.strip().splitlines()[-1:])[-_CHARACTERS_QUOTED:]
        printed = f"Its last line was: {last_words} {_WHOLE_OUTPUT}" if last_words else "It printed nothing."
        when = f"on day {observation.day}"
        if status is None:
            raise Paused(
                f"Its program made no call that worked for {self._timeout:g} seconds (--timeout) {when}. {printed}"
            )
        if status == 0:
            raise Paused(f"Its program ended {when}, before the run did. It may have a limit on its turns. {printed}")
        raise InputError(f"Its program failed {when}, with exit status {status}. {printed}")

    def _take_transcript(self) -> list[MessageRecord]:
        """What each request added to the program's conversation, and the reply."""
        exchanges = self._services.server.exchanges
        now = self._seat.observe()
        rows = []
        while exchanges:
            prompt, reply = exchanges.pop(0)
            for message in [*since_last_reply(prompt.messages), reply]:
                extra = extra_of(message)
                row = MessageRecord(
                    operator=self._services.operator,
                    thread=THREAD,
                    position=self._messages_written,
                    step=now.step + 1,
                    day=now.day,
                    role=message.role,
                    text=clean(message.text),
                    tokens=self._services.model.count_tokens(clean(message.as_text())),
                    extra=json.dumps(extra) if extra else None,
                )
                self._messages_written += 1
                rows.append(row)
        return rows


class _Seat:
    """Hands actions from the MCP server's thread to the run's, and their results back."""

    def __init__(self) -> None:
        self._latest: Observation | None = None
        self._actions: queue.SimpleQueue[Action] = queue.SimpleQueue()
        self._result: Future[Observation] = Future()
        self._is_awaited = False
        self._is_closed = False

    def observe(self) -> Observation:
        assert self._latest
        return self._latest

    def step(self, action: Action) -> Observation:
        result = self._result = Future()
        if self._is_closed:
            return self.observe()
        self._actions.put(action)
        return result.result()

    def next_action(self) -> Action | None:
        try:
            action = self._actions.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return None
        self._is_awaited = True
        return action

    def show(self, observation: Observation) -> None:
        self._latest = observation
        if self._is_awaited:
            self._is_awaited = False
            self._result.set_result(observation)

    def close(self) -> None:
        """The program has gone, so a call of its that still waits may end with any result."""
        self._is_closed = True
        if not self._result.done():
            self._result.set_result(self.observe())


class _McpServer:
    def __init__(self, seat: _Seat) -> None:
        self.token = secrets.token_urlsafe()
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        self._server = require("vendsim.agents.mcp_server", "mcp").http_server(seat, self.token)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join(2)
