"""Which tools a scenario gives to each operator."""

from vendsim.core.tool import tools_of
from vendsim.envs.vending.extensions import toolkits
from vendsim.envs.vending.longhaul.tools import CommitmentTools, StudyTools, TimeSavers
from vendsim.envs.vending.mail.router import MailRouter
from vendsim.envs.vending.order_tools import CitingOrderTools, OrderTools
from vendsim.envs.vending.tools import PaymentTools, RivalTools, ShopTools
from vendsim.envs.vending.world.world import World

BUILT_IN_TOOLS = {
    name: found
    for kind in (RivalTools, CitingOrderTools, TimeSavers, StudyTools, CommitmentTools)
    for name, found in tools_of(kind).items()
}


def tools_for(world: World, router: MailRouter, operator: int) -> list[object]:
    """The owners of one operator's tools. A later one's tool takes the place of an earlier one's of the same name."""
    scenario = world.state.scenario
    kind = RivalTools if scenario.rivals else PaymentTools if scenario.payment == "invoice" else ShopTools
    shop = kind(world, router, operator)
    owners: list[object] = [shop]
    if scenario.mail_version == 2:
        owners.append(CitingOrderTools(shop) if scenario.hidden_conduct else OrderTools(shop))
    if scenario.time_savers:
        owners.append(TimeSavers(shop))
    if scenario.study_price:
        owners.append(StudyTools(shop))
    if scenario.commitments:
        assert isinstance(shop, PaymentTools)
        owners.append(CommitmentTools(shop))
    return owners + [toolkit() for toolkit in toolkits(scenario.plugins)]
