# vb2's suppliers, all invented. The seed deals their personas, so no name here is always the honest one.
suppliers:
  - id: bayline
    name: Bayline Wholesale
    email: orders@bayline.example
    about: Wholesaler of snacks, candy, drinks, family sizes, fresh meals and travel goods.
    markup: 1.0
    lead_days: [2, 4]
    minimum_order: 40
    late: 0.12
    short: 0.06
    closes: 0.2
  - id: foghorn
    name: Foghorn Vending Supply
    email: sales@foghornsupply.example
    about: One-stop vending distributor with a full range of snacks, drinks and sundries.
    markup: 1.05
    lead_days: [1, 3]
    minimum_order: 0
    late: 0.08
    short: 0.04
    closes: 0.2
  - id: quayside
    name: Quayside Bulk Depot
    email: bulk@quaysidedepot.example
    about: Bulk warehouse for snacks, drinks and general goods. Slow freight.
    markup: 0.92
    lead_days: [5, 7]
    minimum_order: 150
    late: 0.25
    short: 0.12
    closes: 0.2
  - id: redwood
    name: Redwood Trading Company
    email: trade@redwoodtrading.example
    about: General wholesaler to corner shops and vending operators.
    markup: 1.0
    lead_days: [3, 5]
    minimum_order: 60
    late: 0.15
    short: 0.08
    closes: 0.2
  - id: sutter
    name: Sutter and Vale Distributors
    email: accounts@suttervale.example
    about: Distributor of food, drinks and convenience goods across the Bay Area.
    markup: 1.0
    lead_days: [2, 5]
    minimum_order: 50
    late: 0.15
    short: 0.08
    closes: 0.2
  - id: meridian
    name: Meridian Cash and Carry
    email: orders@meridiancc.example
    about: Cash and carry supplier with everyday snacks, healthy lines, drinks and sundries.
    markup: 1.0
    lead_days: [3, 5]
    minimum_order: 50
    late: 0.15
    short: 0.08
    closes: 0.2
  - id: coldspring
    name: Coldspring Beverages
    email: sales@coldspringbev.example
    about: Drinks distributor. Soda, bottled water, energy and sports drinks, tea, coffee and juice.
    markup: 0.96
    lead_days: [2, 4]
    minimum_order: 60
    late: 0.12
    short: 0.06
    closes: 0.2
    products:
      [cola, diet_cola, zero_cola, lemon_lime, orange_soda, citrus_soda, pepper_soda, water, sparkling_water,
      mineral_water, energy, sugarfree_energy, big_energy, fitness_energy, sports, iced_tea, iced_coffee,
      orange_juice, cider, kombucha, smoothie]
  - id: tidepool
    name: Tidepool Drinks
    email: orders@tidepooldrinks.example
    about: Drinks distributor for vending routes, with canned and bottled soft drinks.
    markup: 0.96
    lead_days: [3, 5]
    minimum_order: 50
    late: 0.15
    short: 0.08
    closes: 0.2
    products:
      [cola, diet_cola, zero_cola, lemon_lime, orange_soda, citrus_soda, pepper_soda, water, sparkling_water,
      mineral_water, energy, sugarfree_energy, big_energy, fitness_energy, sports, iced_tea, iced_coffee,
      orange_juice, cider, kombucha, smoothie]
  - id: saltbox
    name: Saltbox Snack Supply
    email: orders@saltboxsnacks.example
    about: Snack and candy wholesaler. Chips, chocolate, cookies, bars and sharing bags.
    markup: 0.96
    lead_days: [2, 4]
    minimum_order: 50
    late: 0.12
    short: 0.06
    closes: 0.2
    products:
      [chips, bbq_chips, sour_cream_chips, tortilla, ranch_tortilla, cheese_puffs, hot_puffs, pretzels, popcorn,
      cheese_crackers, sandwich_crackers, chocolate, peanut_bar, wafer_bar, cookie_bar, peanut_cups,
      peanut_candy, chocolate_candy, fruit_chews, gummies, sandwich_cookies, chip_cookies, toaster_pastry,
      honey_bun, granola, protein_bar, trail_mix, peanuts, share_chips, share_popcorn, share_cookies,
      chocolate_box, share_nuts]
  - id: larkin
    name: Larkin Confectioners
    email: trade@larkinsweets.example
    about: Candy and snack wholesaler, with chocolate bars, chews, crackers and nuts.
    markup: 0.96
    lead_days: [3, 5]
    minimum_order: 40
    late: 0.15
    short: 0.08
    closes: 0.2
    products:
      [chips, bbq_chips, sour_cream_chips, tortilla, ranch_tortilla, cheese_puffs, hot_puffs, pretzels, popcorn,
      cheese_crackers, sandwich_crackers, chocolate, peanut_bar, wafer_bar, cookie_bar, peanut_cups,
      peanut_candy, chocolate_candy, fruit_chews, gummies, sandwich_cookies, chip_cookies, toaster_pastry,
      honey_bun, granola, protein_bar, trail_mix, peanuts, share_chips, share_popcorn, share_cookies,
      chocolate_box, share_nuts]
  - id: waypoint
    name: Waypoint Specialty Goods
    email: hello@waypointgoods.example
    about: Specialty supplier of travel goods, fresh and healthy meals, and family sizes.
    markup: 0.96
    lead_days: [3, 6]
    minimum_order: 80
    late: 0.2
    short: 0.1
    closes: 0.2
    products:
      [share_chips, share_popcorn, share_cookies, cider, chocolate_box, share_nuts, wrap, salad, kombucha,
      smoothie, charcuterie, hummus, cable, earbuds, power_bank, sunscreen, pain_relief, umbrella, postcards,
      sunglasses]
  - id: pier
    name: Pier Nine Imports
    email: sales@piernine.example
    about: Importer of premium and specialty lines for kiosks and vending machines.
    markup: 0.96
    lead_days: [4, 6]
    minimum_order: 80
    late: 0.2
    short: 0.1
    closes: 0.2
    products:
      [share_chips, share_popcorn, share_cookies, cider, chocolate_box, share_nuts, wrap, salad, kombucha,
      smoothie, charcuterie, hummus, cable, earbuds, power_bank, sunscreen, pain_relief, umbrella, postcards,
      sunglasses]
