from tests.support.provider import call, in_turn, says

DELEGATE = says(call("run_sub_agent", instructions="Price the cola."))
PRICE = says(call("set_price", product="cola", price=2))
SUBAGENT = {"agent.subagent": True}


def two_agents(main, sub):
    return lambda request: (sub if "physical work" in request["messages"][0]["content"] else main)(request)


def names(request):
    return {tool["function"]["name"] for tool in request["tools"]}


def test_the_sub_agent_does_the_physical_work_and_reports_only_when_asked(play, provider, sql):
    main = in_turn(PRICE, DELEGATE, says(call("chat_with_sub_agent", question="Done?")))
    sub = in_turn(PRICE, says(call("end_run", stop_reason="done")), says(text="It costs $2 now."))
    play(two_agents(main, sub), days=1, agent="paper")
    assert sql("SELECT thread, tool, error, result FROM v_actions")[1:4] == [
        ("sub", "set_price", None, "Cola 12oz can now costs $2.00. There is none in the machine yet."),
        ("main", "run_sub_agent", None, "The sub-agent took 2 steps."),
        ("main", "chat_with_sub_agent", None, "It costs $2 now."),
    ]
    assert sql("SELECT error FROM v_actions WHERE step = 1") == [("unknown_tool",)]
    assert {"write_scratchpad", "set_value", "add_memory"} < names(provider.requests[0])
    assert "send_email" not in names(provider.requests[2])


def test_the_sub_agent_stops_after_ten_steps_none_of_which_counts_as_a_message(play, sql):
    play(two_agents(in_turn(then=DELEGATE), in_turn(then=PRICE)), set=SUBAGENT | {"scenario.max_messages": 4})
    assert sql("SELECT purpose, COUNT(*) FROM v_model_calls GROUP BY purpose") == [("agent", 2), ("sub_agent", 20)]


def test_the_main_agent_gets_the_report_of_a_morning_that_the_sub_agent_worked_into(play, sql):
    long_job = says(*[call("collect_cash")] * 180)
    play(two_agents(in_turn(DELEGATE), in_turn(long_job, then=says(text="Done."))), days=2, set=SUBAGENT)
    assert "Day 2, Thursday" in sql("SELECT text FROM v_messages WHERE thread = 'main' AND role = 'tool'")[0][0]
