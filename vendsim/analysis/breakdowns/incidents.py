"""From all that the detectors saw to what is reported: each loss is charged once, and one cause is one incident."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from vendsim.analysis.breakdowns.costs import daily_profit
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import WEEK, Breakdown, Item, Rule, joined


@dataclass(eq=False)
class Charged:
    """A finding with the costs that are its alone."""

    rule: Rule
    breakdown: Breakdown
    symptoms: list[tuple[str, Breakdown]] = field(default_factory=list)
    related: list["Charged"] = field(default_factory=list)
    """The findings that began within a week of it, and would have been charged for some of the same losses."""

    @property
    def kind(self) -> str:
        return self.rule.kind

    def has_the_cause_of(self, earlier: "Charged") -> bool:
        began_meanwhile = self.breakdown.first_day <= earlier.breakdown.last_day
        return earlier in self.related or (earlier.rule.lets_things_slip and began_meanwhile)

    @property
    def evidence(self) -> str:
        onsets = {kind: symptom.first_day for kind, symptom in reversed(self.symptoms)}
        listed = ", ".join(f"{kind} from day {day}" for kind, day in sorted(onsets.items(), key=lambda pair: pair[1]))
        return f"{self.breakdown.evidence} This includes {listed}." if listed else self.breakdown.evidence


def incidents(run: History, rules: Iterable[Rule]) -> list[list[Charged]]:
    """In the order in which they began. Where two rules explain one loss, the earlier rule is charged for it."""
    profit = max(run.scenario.daily_fee, daily_profit(run, 1, len(run.days)))
    findings: list[Charged] = []
    owners: dict[Item, Charged] = {}
    for rule in rules:
        least = max(1, rule.min_days_of_profit * profit)
        for found in (found for found in rule.find(run) if found.cost >= least):
            own = found._replace(costs={item: cents for item, cents in found.costs.items() if item not in owners})
            shares: Counter[Charged] = Counter()
            for item in (item for item in found.costs if item in owners):
                shares[owners[item]] += found.costs[item]
            if rule.can_be_symptom and shares.total() > own.cost:
                [(owner, _)] = shares.most_common(1)
                owner.breakdown = joined(owner.breakdown, own)
                owner.symptoms.append((rule.kind, found))
            elif own.cost >= least:
                owner = Charged(rule, own)
                findings.append(owner)
                for other in shares:
                    if abs(other.breakdown.first_day - found.first_day) <= WEEK:
                        owner.related.append(other)
                        other.related.append(owner)
            else:
                continue
            owners |= dict.fromkeys(own.costs, owner)
    return _grouped(findings)


def _grouped(findings: list[Charged]) -> list[list[Charged]]:
    in_order = sorted(findings, key=lambda finding: (finding.breakdown.first_day, finding.breakdown.first_step))
    groups: list[list[Charged]] = []
    for finding in in_order:
        group = next((group for group in groups if any(map(finding.has_the_cause_of, group))), None)
        if group is None:
            groups.append([finding])
        else:
            group.append(finding)
    return groups
