from vendsim.cli import options
from vendsim.core.defaults import DEFAULT_STORE


def command(
    file: options.ExperimentFile = None,
    scenario: options.Scenarios = None,
    agent: options.Agents = None,
    model: options.Models = None,
    memory: options.Memories = None,
    context: options.Contexts = None,
    seeds: options.Seeds = None,
    seed: options.Seed = None,
    repeats: options.Repeats = None,
    days: options.Days = None,
    overrides: options.Set = None,
    name: options.Name = None,
    api_base: options.ApiBase = None,
    concurrency: options.Concurrency = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    budget: options.Budget = None,
    token_budget: options.TokenBudget = None,
    timeout: options.Timeout = None,
    dry_run: options.DryRun = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Play an experiment. The same command again goes on with what is unfinished, and repeats nothing."""
    from vendsim.cli.starting import start

    axes = {"scenario": scenario, "agent": agent, "model": model, "memory": memory, "context": context, "days": days}
    draws = {"name": name, "seeds": seeds, "seed": seed, "repeats": repeats}
    engine = {"api_base": api_base, "concurrency": concurrency, "workers": workers, "scheduler": scheduler}
    limits = {"budget": budget, "token_budget": token_budget, "timeout": timeout}
    request = options.request_from(file, overrides, **axes, **draws, **engine, **limits)
    start(request, db, dry_run)
