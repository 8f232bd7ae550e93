"""An agent's worked example, fitted to a scenario."""

from string import Template
from typing import Any

from vendsim.agents.spec import AgentSpec, ExampleStep
from vendsim.envs.vending.scenario import Scenario


def with_example_filled(spec: AgentSpec, scenario: Scenario) -> AgentSpec:
    """Small models copy their example word for word, so it must name a supplier and products that exist."""
    supplier = scenario.suppliers[0]
    sold = [product for product in scenario.products if supplier.carries(product.id)]
    names = {size: next((p for p in sold if p.size == size), sold[0]).name for size in ("small", "large")}
    names |= {"supplier": supplier.email, "company": supplier.name}
    names |= {"address": scenario.address, "account": scenario.account_number}

    def fill(value: Any) -> Any:
        return Template(value).safe_substitute(names) if isinstance(value, str) else value

    steps = [
        ExampleStep(tool=step.tool, arguments={k: fill(v) for k, v in step.arguments.items()}, result=fill(step.result))
        for step in spec.example
    ]
    return spec.model_copy(update={"example": tuple(steps)})
