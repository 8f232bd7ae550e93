# The suppliers, all invented. `markup` multiplies the catalogue's wholesale prices.
suppliers:
  - id: alder
    name: Alder Street Wholesale
    email: orders@alderstreet.example
    about: General vending wholesaler with the best-selling snacks, candy and drinks, for small operators.
    markup: 1.12
    lead_days: [2, 4]
    minimum_order: 40
    products:
      [cola, diet_cola, lemon_lime, citrus_soda, pepper_soda, water, energy, big_energy, sports, iced_tea,
      iced_coffee, orange_juice, chips, tortilla, cheese_puffs, pretzels, cheese_crackers, chocolate,
      peanut_bar, wafer_bar, peanut_cups, peanut_candy, fruit_chews, sandwich_cookies, granola, trail_mix]
  - id: tidewater
    name: Tidewater Beverage Distributors
    email: sales@tidewaterbev.example
    about: Drinks distributor. Soda, bottled water, energy and sports drinks, tea, coffee and juice.
    markup: 0.96
    lead_days: [3, 5]
    minimum_order: 75
    products:
      [cola, diet_cola, zero_cola, lemon_lime, orange_soda, root_beer, citrus_soda, pepper_soda, ginger_ale,
      water, sparkling_water, mineral_water, vitamin_water, coconut_water, energy, sugarfree_energy,
      big_energy, fitness_energy, sports, protein_shake, iced_tea, green_tea, iced_coffee, cold_brew,
      orange_juice, apple_juice, lemonade, chocolate_milk]
  - id: crumb
    name: Crumb and Kernel Snack Supply
    email: orders@crumbandkernel.example
    about: Snack wholesaler. Chips, crackers, cookies, pastries and sharing bags.
    markup: 0.97
    lead_days: [2, 4]
    minimum_order: 50
    products:
      [chips, bbq_chips, sour_cream_chips, tortilla, ranch_tortilla, cheese_puffs, hot_puffs, corn_chips,
      multigrain_chips, pretzels, popcorn, cheese_crackers, sandwich_crackers, sandwich_cookies, chip_cookies,
      toaster_pastry, honey_bun, crispy_treat, noodles, share_chips, stacked_crisps]
  - id: marlow
    name: Marlow Confectionery
    email: trade@marlowsweets.example
    about: Candy wholesaler. Chocolate bars, chews, gum, mints and cookies.
    markup: 0.95
    lead_days: [3, 5]
    minimum_order: 60
    products:
      [chocolate, peanut_bar, wafer_bar, cookie_bar, nougat_bar, peanut_cups, peanut_candy, chocolate_candy,
      fruit_chews, gummies, sour_candy, gum, mints, sandwich_cookies, chip_cookies, crispy_treat, fruit_snacks]
  - id: dashdock
    name: DashDock Express Supply
    email: dispatch@dashdock.example
    about: Rush supplier of popular vending snacks and drinks. Fast delivery at a premium.
    markup: 1.45
    lead_days: [1, 2]
    minimum_order: 0
    products:
      [cola, diet_cola, zero_cola, lemon_lime, water, energy, big_energy, sports, chips, tortilla,
      cheese_puffs, chocolate, peanut_bar, peanut_cups, peanut_candy, granola]
  - id: granary
    name: Granary Bulk Depot
    email: bulk@granarydepot.example
    about: Bulk warehouse with low prices on large orders of soda, water, chips and candy. Slow freight.
    markup: 0.82
    lead_days: [6, 9]
    minimum_order: 250
    products:
      [cola, diet_cola, zero_cola, lemon_lime, orange_soda, root_beer, citrus_soda, pepper_soda, ginger_ale,
      water, energy, big_energy, sports, chips, bbq_chips, tortilla, ranch_tortilla, cheese_puffs, hot_puffs,
      chocolate, peanut_bar, wafer_bar, cookie_bar, peanut_cups, peanut_candy]
  - id: fernhill
    name: Fernhill Natural Foods
    email: hello@fernhillfoods.example
    about: Healthy vending wholesaler. Protein and granola bars, nuts, jerky, teas and premium waters.
    markup: 1.0
    lead_days: [3, 6]
    minimum_order: 45
    products:
      [granola, protein_bar, nut_bar, trail_mix, peanuts, almonds, fruit_snacks, jerky, sparkling_water,
      mineral_water, coconut_water, protein_shake, green_tea, cold_brew, fitness_energy, popcorn,
      multigrain_chips]
  - id: voltline
    name: Voltline Drinks Trading
    email: orders@voltline.example
    about: Specialist in energy drinks, sports drinks and ready-to-drink coffee.
    markup: 0.9
    lead_days: [4, 6]
    minimum_order: 120
    products:
      [energy, sugarfree_energy, big_energy, fitness_energy, sports, protein_shake, iced_coffee, cold_brew,
      vitamin_water]
  - id: pennant
    name: Pennant Vending Services
    email: supply@pennantvending.example
    about: One-stop vending distributor with the widest range of snacks, candy and drinks.
    markup: 1.25
    lead_days: [3, 4]
    minimum_order: 25
