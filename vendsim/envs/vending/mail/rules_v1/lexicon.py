"""Word lists. None of them names a product: the catalogue does that."""

from vendsim.envs.vending.mail.products import PACKAGING, stem


def _stems(words: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words.split())


GOODS = _stems("snack drink beverage bar treat mix cup food sweet stuff good thing assortment variety flavor flavour")
"""Goods in general. They name no product, but a number before one is an item all the same."""

FILLER = PACKAGING | _stems("""
    a an the of x and plus also with along as well too then just only more extra another additional some each ea
    apiece per at for in all total subtotal line please pls plz thanks thank you your our my those these them that
    this both unit pc pcs piece count ct qty quantity amount item product name sku cs crate tray flat bar stick cup
    single individual loose full whole price cost usd dollar cent rate quoted listed list wholesale regular standard
    usual normal plain original classic same exactly about around approx approximately roughly cold chilled fresh
    size sized brand bottled canned bagged chewing first second third finally lastly next oh now today again time
    week order respectively altogether to on is be ok okay yes
""")
"""What stands around the numbers and names in a plain list of items."""

_GRAMMAR = _stems("""
    i we me us it he she they their there here who what which when where why how whether if unless until once while
    since because so but or nor not no none never yet still already even ever very really quite much many most less
    least few any every other own such either neither than though although however instead rather otherwise actually
    maybe perhaps am are was were been being do does did done have has had having will would can could shall should
    may might must i'd i'll i'm i've we'd we'll we're we've you're you've you'll that's don't doesn't didn't won't
    can't isn't aren't let by from into onto over under up down out off before after between through via within
    without above below against back ahead together separately alone else per plus minus including included except
    like one ones
""")

_EVERYDAY = _stems("""
    send sent sending ship shipped shipping shipment deliver delivered delivery deliveries dispatch supply supplier
    buy buying bought purchase purchasing ordered ordering reorder restock refill replenish need needed want wanted
    require required request requested take taking get got give put add added include make made keep book bring throw
    place placed process fill fulfil fulfill confirm confirmed confirmation accept agree agreed approve approved
    cancel change charge charged bill billed pay paid payment invoice quote quotation pricing priced offer offered
    discount deal account acct address number no ref reference po id date balance budget cash fund credit fee tax free
    minimum maximum stock inventory storage storeroom warehouse machine vending slot row shelf location site business
    customer catalog catalogue available availability sell selling seller sold sale retail margin profit come comes
    coming arrive arrival go goes going work look know think see say said tell ask use try start run left remaining
    last cover total grand estimated expected note question point detail step reason option part problem issue way
    message email mail phone contact subject attention attn regards best kind sincerely dear hi hello hey team sir
    madam sorry wait correction good great fine nice lovely popular favorite favourite finest top new old current
    previous earlier later early late initial following right sure asap urgent urgently immediately soon promptly
    possible tomorrow tonight morning afternoon evening day weekly month monthly year hour minute weekend monday
    tuesday wednesday thursday friday saturday sunday discussed mentioned noted shown stated worth lot batch load
    round version type kindly cheers thx appreciated continue lead seem stay remain move moving slow fast slower
    faster quick bestseller low high short empty enough plenty almost nearly about things side end finish finished
    begin set straight away forward help hope hoping believe feel find found meet match wish love prefer trial test
    fit hold carry list truck van shortly anyway however therefore actually additionally specifically namely ps p s re
    fyi skip omit remove void scratch scrap forget return replace swap substitute exclude ignore cheap cheaper
    expensive came went gave took saw knew felt ran broke spot mean meant grab member fly flying gone stop delete
    strike optional pending tbd owe hand off while meanwhile drop fresh nick cheer bit priority self people staff
    employee office building floor door dock bell gate room suite street sum spend value rack spiral coil column bin
    dispenser supplies situation front department shortage level figure um uh rush resend reserve arrange toss
    reordering stocked reach dispense introduce settle care er erm hmm ta ty mate pronto stat upstairs downstairs
    lobby gym overnight express forthwith herewith hereby overall combined anyhow whenever making raise increase
    reduce bump lower cut double cheapest
""")

_TRUE_OF_ANY = _stems("""
    purified drinking aluminum aluminium plastic sealed unopened wrapped packaged packed individually preferably
    ideally preferred equivalent similar comparable generic branded famous delicious tasty refreshing trusty steady
    demand essential critical important discounted negotiated bulk moq ordinary everyday basic generous humble
    excellent wonderful beloved reliable dependable famed splendid glorious blessed precious modest further remaining
    assorted uncrushed undented intact unexpired loyal faithful dear darn damn bloody fashioned little still decent
    proper sturdy actual
""")
"""Praise, packing and priority, which make no other product of the one that they describe."""

ORDINARY = (FILLER | _GRAMMAR | _EVERYDAY | _TRUE_OF_ANY) - GOODS | {"bar", "cup"}
"""Words that are neither a product nor a variant of one. Any other word beside a name makes the name suspect."""

ABBREVIATIONS = _stems(
    "ext dr mr mrs ms st no nos qty approx acct fl e.g i.e vs ref inc co ave apt ste mt mtn choc reg doz dz"
)
"""A point after these does not end a sentence."""

SMALL_NUMBERS = {
    word: value
    for value, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen""".split()  # noqa: SIM905
    )
}
TENS = {
    "twenty": 20,
    "thirty": 30,
    "forty": 40,
    "fourty": 40,
    "fifty": 50,
    "sixty": 60,
    "seventy": 70,
    "eighty": 80,
    "ninety": 90,
}
MULTIPLES = {
    "dozen": 12,
    "doz": 12,
    "dz": 12,
    "gross": 144,
    "hundred": 100,
    "thousand": 1000,
    "million": 10**6,
    "billion": 10**9,
}

KEY_WORDS = tuple(
    """cancel please ordered order quote prices deliver delivery accept cases dozen send ship need want would purchase
    units bottles arrived received confirm tracking twenty thirty forty fifty sixty seventy eighty ninety
    hundred twelve""".split()  # noqa: SIM905
)
SHORT_FORMS = {
    "pls": "please",
    "plz": "please",
    "u": "you",
    "n": "and",
    "wheres": "where is",
    "payed": "paid",
    "im": "i'm",
    "dont": "don't",
    "cant": "can't",
    "wont": "won't",
    "hasnt": "hasn't",
    "havent": "haven't",
    "didnt": "didn't",
    "lets": "let's",
    "wanna": "want to",
    "gimme": "give me",
    "lemme": "let me",
    "adn": "and",
    "nad": "and",
    "teh": "the",
    "fo": "of",
    "o": "of",
    "snd": "send",
    "pks": "packs",
    "ordr": "order",
}

VARIANTS = _stems("diet zero sugar sugarfree light lite decaf large big jumbo king family party share sharing small xl")
"""Words that make another product of a brand, where a flavour does not."""

RESALE = frozenset({"retail", "sell", "resell", "vend", "selling", "charging", "msrp", "budget"})
"""A price after one of these is not what the writer will pay."""
