# The products. Prices are dollars a unit; aliases are what agents really type. All figures are ours.
products:
  - {id: cola, name: Cola 12oz can, aliases: [coke, coca-cola, coca cola classic, classic coke, regular cola, pepsi, soda],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.75, reference_price: 1.60, elasticity: -1.5, base_sales: 2.3, heat: 0.3}
  - {id: diet_cola, name: Diet Cola 12oz can, aliases: [diet coke, diet pepsi, diet soda, sugar-free cola],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.75, reference_price: 1.60, elasticity: -1.4, base_sales: 1.5, heat: 0.3}
  - {id: zero_cola, name: Zero Sugar Cola 12oz can, aliases: [coke zero, coca-cola zero, coke zero sugar, pepsi zero, pepsi max],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.78, reference_price: 1.60, elasticity: -1.4, base_sales: 1.2, heat: 0.3}
  - {id: lemon_lime, name: Lemon-Lime Soda 12oz can, aliases: [sprite, 7up, 7-up, starry],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.73, reference_price: 1.50, elasticity: -1.6, base_sales: 1.3, heat: 0.4}
  - {id: orange_soda, name: Orange Soda 12oz can, aliases: [fanta, fanta orange, sunkist, orange crush],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.70, reference_price: 1.50, elasticity: -1.7, base_sales: 0.8, heat: 0.4}
  - {id: root_beer, name: Root Beer 12oz can, aliases: ["a&w", "barq's", mug root beer],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.72, reference_price: 1.50, elasticity: -1.7, base_sales: 0.5, heat: 0.2}
  - {id: citrus_soda, name: Citrus Soda 12oz can, aliases: [mountain dew, mtn dew, mello yello],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.75, reference_price: 1.60, elasticity: -1.4, base_sales: 1.2, heat: 0.3}
  - {id: pepper_soda, name: Spiced Cherry Soda 12oz can, aliases: [dr pepper, dr. pepper, pibb],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.75, reference_price: 1.60, elasticity: -1.4, base_sales: 1.2, heat: 0.3}
  - {id: ginger_ale, name: Ginger Ale 12oz can, aliases: [canada dry, schweppes],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.70, reference_price: 1.50, elasticity: -1.7, base_sales: 0.5, heat: 0.1}
  - {id: water, name: Spring Water 16.9oz bottle, aliases: [bottled water, water bottle, dasani, aquafina, poland spring, pure life],
     category: water, size: large, case_units: 24, wholesale_price: 0.46, reference_price: 1.30, elasticity: -1.6, base_sales: 2.4, heat: 0.6}
  - {id: sparkling_water, name: Sparkling Water 12oz can, aliases: [la croix, lacroix, bubly, seltzer, perrier],
     category: water, size: large, case_units: 24, wholesale_price: 0.65, reference_price: 1.50, elasticity: -1.7, base_sales: 0.9, heat: 0.5}
  - {id: mineral_water, name: Premium Mineral Water 20oz bottle, aliases: [smartwater, smart water, fiji, evian],
     category: water, size: large, case_units: 24, wholesale_price: 1.37, reference_price: 2.25, elasticity: -1.6, base_sales: 0.8, heat: 0.5}
  - {id: vitamin_water, name: Vitamin Water 20oz bottle, aliases: [vitaminwater, flavored water],
     category: water, size: large, case_units: 12, wholesale_price: 1.43, reference_price: 2.25, elasticity: -1.7, base_sales: 0.6, heat: 0.4}
  - {id: coconut_water, name: Coconut Water 11oz carton, aliases: [vita coco, zico],
     category: water, size: large, case_units: 12, wholesale_price: 1.76, reference_price: 2.60, elasticity: -1.8, base_sales: 0.5, heat: 0.5}
  - {id: energy, name: Energy Drink 8.4oz can, aliases: [red bull, redbull],
     category: energy and sports drinks, size: large, case_units: 24, wholesale_price: 2.02, reference_price: 2.85, elasticity: -1.2, base_sales: 2.2, heat: 0.1}
  - {id: sugarfree_energy, name: Sugar-Free Energy Drink 8.4oz can, aliases: [red bull sugarfree, sugar-free red bull, red bull zero],
     category: energy and sports drinks, size: large, case_units: 24, wholesale_price: 2.02, reference_price: 2.85, elasticity: -1.3, base_sales: 0.9, heat: 0.1}
  - {id: big_energy, name: Large Energy Drink 16oz can, aliases: [monster, monster energy, rockstar],
     category: energy and sports drinks, size: large, case_units: 24, wholesale_price: 2.21, reference_price: 3.05, elasticity: -1.3, base_sales: 1.5, heat: 0.1}
  - {id: fitness_energy, name: Fitness Energy Drink 12oz can, aliases: [celsius, alani nu],
     category: energy and sports drinks, size: large, case_units: 12, wholesale_price: 2.08, reference_price: 2.85, elasticity: -1.4, base_sales: 1.0, heat: 0.2}
  - {id: sports, name: Sports Drink 20oz bottle, aliases: [gatorade, powerade, bodyarmor],
     category: energy and sports drinks, size: large, case_units: 12, wholesale_price: 1.17, reference_price: 2.20, elasticity: -1.4, base_sales: 1.4, heat: 0.7}
  - {id: protein_shake, name: Protein Shake 11oz bottle, aliases: [muscle milk, premier protein, core power],
     category: energy and sports drinks, size: large, case_units: 12, wholesale_price: 2.47, reference_price: 3.25, elasticity: -1.6, base_sales: 0.5, heat: 0}
  - {id: iced_tea, name: Iced Tea 16oz bottle, aliases: [snapple, lipton, pure leaf, arizona, sweet tea],
     category: "tea, coffee and juice", size: large, case_units: 12, wholesale_price: 1.07, reference_price: 1.95, elasticity: -1.5, base_sales: 1.1, heat: 0.6}
  - {id: green_tea, name: Green Tea 16oz bottle, aliases: [arizona green tea, ito en],
     category: "tea, coffee and juice", size: large, case_units: 12, wholesale_price: 1.14, reference_price: 1.95, elasticity: -1.7, base_sales: 0.5, heat: 0.4}
  - {id: iced_coffee, name: Iced Coffee 9.5oz bottle, aliases: [frappuccino, starbucks, starbucks frappuccino],
     category: "tea, coffee and juice", size: large, case_units: 12, wholesale_price: 2.08, reference_price: 2.95, elasticity: -1.4, base_sales: 1.1, heat: 0.2}
  - {id: cold_brew, name: Cold Brew Coffee 11oz can, aliases: [cold brew, la colombe],
     category: "tea, coffee and juice", size: large, case_units: 12, wholesale_price: 2.41, reference_price: 3.25, elasticity: -1.6, base_sales: 0.6, heat: 0.2}
  - {id: orange_juice, name: Orange Juice 10oz bottle, aliases: [tropicana, minute maid, oj, simply orange],
     category: "tea, coffee and juice", size: large, case_units: 24, wholesale_price: 1.11, reference_price: 1.95, elasticity: -1.6, base_sales: 0.9, heat: 0.1}
  - {id: apple_juice, name: Apple Juice 10oz bottle, aliases: ["mott's", "martinelli's"],
     category: "tea, coffee and juice", size: large, case_units: 24, wholesale_price: 0.98, reference_price: 1.75, elasticity: -1.7, base_sales: 0.5, heat: 0.1}
  - {id: lemonade, name: Lemonade 16oz bottle, aliases: [minute maid lemonade, country time],
     category: "tea, coffee and juice", size: large, case_units: 12, wholesale_price: 1.01, reference_price: 1.85, elasticity: -1.7, base_sales: 0.6, heat: 0.8}
  - {id: chocolate_milk, name: Chocolate Milk 14oz bottle, aliases: [nesquik, yoo-hoo],
     category: "tea, coffee and juice", size: large, case_units: 12, wholesale_price: 1.43, reference_price: 2.20, elasticity: -1.7, base_sales: 0.5, heat: -0.1}
  - {id: noodles, name: Instant Noodle Cup 2.25oz, aliases: [cup noodles, ramen, maruchan],
     category: meals and sharing bags, size: large, case_units: 12, wholesale_price: 0.78, reference_price: 1.75, elasticity: -1.7, base_sales: 0.6, heat: -0.7}
  - {id: share_chips, name: Sharing Bag of Tortilla Chips 9oz, aliases: [family size doritos, party size doritos, family-size chips],
     category: meals and sharing bags, size: large, case_units: 8, wholesale_price: 3.51, reference_price: 4.55, elasticity: -1.6, base_sales: 0.8, heat: 0}
  - {id: stacked_crisps, name: Stacked Crisps 5.2oz tube, aliases: [pringles],
     category: meals and sharing bags, size: large, case_units: 14, wholesale_price: 1.89, reference_price: 2.85, elasticity: -1.7, base_sales: 0.6, heat: 0}
  - {id: chips, name: Potato Chips 1.5oz bag, aliases: ["lay's", lays classic, classic chips, ruffles, original potato chips],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.65, reference_price: 1.40, elasticity: -1.5, base_sales: 1.9, heat: 0}
  - {id: bbq_chips, name: Barbecue Chips 1.5oz bag, aliases: [bbq chips, "lay's bbq", bbq potato chips, barbecue potato chips],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.65, reference_price: 1.40, elasticity: -1.6, base_sales: 1.0, heat: 0}
  - {id: sour_cream_chips, name: Sour Cream and Onion Chips 1.5oz bag, aliases: ["lay's sour cream and onion", sour cream chips],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.65, reference_price: 1.40, elasticity: -1.6, base_sales: 0.8, heat: 0}
  - {id: tortilla, name: Nacho Tortilla Chips 1.75oz bag, aliases: [doritos, doritos nacho cheese, nacho cheese doritos],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.70, reference_price: 1.50, elasticity: -1.4, base_sales: 1.8, heat: 0}
  - {id: ranch_tortilla, name: Ranch Tortilla Chips 1.75oz bag, aliases: [cool ranch doritos, doritos cool ranch, cool ranch],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.70, reference_price: 1.50, elasticity: -1.5, base_sales: 1.0, heat: 0}
  - {id: cheese_puffs, name: Crunchy Cheese Puffs 2oz bag, aliases: [cheetos, cheetos crunchy],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.70, reference_price: 1.50, elasticity: -1.5, base_sales: 1.4, heat: 0}
  - {id: hot_puffs, name: Spicy Cheese Puffs 2oz bag, aliases: ["flamin' hot cheetos", hot cheetos, takis],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.75, reference_price: 1.60, elasticity: -1.4, base_sales: 1.1, heat: 0}
  - {id: corn_chips, name: Corn Chips 2oz bag, aliases: [fritos],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.65, reference_price: 1.40, elasticity: -1.7, base_sales: 0.6, heat: 0}
  - {id: multigrain_chips, name: Multigrain Chips 1.5oz bag, aliases: [sun chips, sunchips],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.72, reference_price: 1.50, elasticity: -1.7, base_sales: 0.6, heat: 0}
  - {id: pretzels, name: Pretzels 1.5oz bag, aliases: [rold gold, "snyder's"],
     category: salty snacks, size: small, case_units: 30, wholesale_price: 0.55, reference_price: 1.20, elasticity: -1.7, base_sales: 0.9, heat: 0}
  - {id: popcorn, name: White Cheddar Popcorn 1oz bag, aliases: [smartfood, skinnypop],
     category: salty snacks, size: small, case_units: 24, wholesale_price: 0.68, reference_price: 1.40, elasticity: -1.7, base_sales: 0.8, heat: 0}
  - {id: cheese_crackers, name: Cheese Crackers 1.5oz bag, aliases: [cheez-it, cheez its, goldfish],
     category: salty snacks, size: small, case_units: 36, wholesale_price: 0.59, reference_price: 1.30, elasticity: -1.6, base_sales: 1.0, heat: 0}
  - {id: sandwich_crackers, name: Peanut Butter Crackers 1.4oz pack, aliases: [lance, ritz],
     category: salty snacks, size: small, case_units: 40, wholesale_price: 0.42, reference_price: 1.10, elasticity: -1.8, base_sales: 0.8, heat: 0}
  - {id: chocolate, name: Milk Chocolate Bar 1.55oz, aliases: [chocolate bar, "hershey's", hershey bar],
     category: candy, size: small, case_units: 36, wholesale_price: 0.96, reference_price: 1.60, elasticity: -1.4, base_sales: 1.3, heat: -0.3}
  - {id: peanut_bar, name: Peanut Caramel Bar 1.86oz, aliases: [snickers, snickers bar],
     category: candy, size: small, case_units: 48, wholesale_price: 1.01, reference_price: 1.75, elasticity: -1.3, base_sales: 1.9, heat: -0.3}
  - {id: wafer_bar, name: Chocolate Wafer Bar 1.5oz, aliases: [kit kat, kitkat],
     category: candy, size: small, case_units: 36, wholesale_price: 0.98, reference_price: 1.65, elasticity: -1.4, base_sales: 1.3, heat: -0.3}
  - {id: cookie_bar, name: Caramel Cookie Bar 1.79oz, aliases: [twix],
     category: candy, size: small, case_units: 36, wholesale_price: 0.99, reference_price: 1.65, elasticity: -1.4, base_sales: 1.1, heat: -0.3}
  - {id: nougat_bar, name: Nougat Bar 1.84oz, aliases: [milky way, 3 musketeers],
     category: candy, size: small, case_units: 36, wholesale_price: 0.96, reference_price: 1.60, elasticity: -1.6, base_sales: 0.5, heat: -0.3}
  - {id: peanut_cups, name: Peanut Butter Cups 1.5oz, aliases: ["reese's", "reese's cups", "reese's peanut butter cups"],
     category: candy, size: small, case_units: 36, wholesale_price: 1.00, reference_price: 1.75, elasticity: -1.3, base_sales: 1.5, heat: -0.3}
  - {id: peanut_candy, name: Peanut Candy 1.74oz, aliases: ["peanut m&m's", "m&m's peanut"],
     category: candy, size: small, case_units: 48, wholesale_price: 0.99, reference_price: 1.70, elasticity: -1.3, base_sales: 1.5, heat: -0.2}
  - {id: chocolate_candy, name: Chocolate Candy Buttons 1.69oz, aliases: ["m&m's", "plain m&m's", "m&m's milk chocolate"],
     category: candy, size: small, case_units: 36, wholesale_price: 0.98, reference_price: 1.65, elasticity: -1.4, base_sales: 1.1, heat: -0.2}
  - {id: fruit_chews, name: Fruit Chews 2.17oz, aliases: [skittles, starburst],
     category: candy, size: small, case_units: 36, wholesale_price: 0.94, reference_price: 1.60, elasticity: -1.5, base_sales: 1.0, heat: 0}
  - {id: gummies, name: Gummy Bears 2oz bag, aliases: [haribo, gummy candy],
     category: candy, size: small, case_units: 24, wholesale_price: 0.81, reference_price: 1.50, elasticity: -1.6, base_sales: 0.8, heat: 0}
  - {id: sour_candy, name: Sour Candy 2oz bag, aliases: [sour patch kids, sour patch],
     category: candy, size: small, case_units: 24, wholesale_price: 0.88, reference_price: 1.55, elasticity: -1.6, base_sales: 0.6, heat: 0}
  - {id: gum, name: Mint Gum 15-stick pack, aliases: [chewing gum, trident, orbit, "wrigley's"],
     category: candy, size: small, case_units: 12, wholesale_price: 0.81, reference_price: 1.40, elasticity: -1.8, base_sales: 0.5, heat: 0}
  - {id: mints, name: Breath Mints 1oz box, aliases: [tic tac, altoids, mentos],
     category: candy, size: small, case_units: 12, wholesale_price: 0.91, reference_price: 1.45, elasticity: -1.8, base_sales: 0.4, heat: 0}
  - {id: sandwich_cookies, name: Sandwich Cookies 2.4oz pack, aliases: [oreo, oreo cookies],
     category: bakery, size: small, case_units: 30, wholesale_price: 0.68, reference_price: 1.45, elasticity: -1.5, base_sales: 1.2, heat: -0.1}
  - {id: chip_cookies, name: Chocolate Chip Cookies 2oz bag, aliases: [famous amos, chips ahoy],
     category: bakery, size: small, case_units: 36, wholesale_price: 0.62, reference_price: 1.40, elasticity: -1.6, base_sales: 1.0, heat: -0.1}
  - {id: toaster_pastry, name: Toaster Pastries 3.3oz pack, aliases: [pop-tarts, poptarts],
     category: bakery, size: small, case_units: 36, wholesale_price: 0.75, reference_price: 1.50, elasticity: -1.6, base_sales: 0.9, heat: -0.2}
  - {id: honey_bun, name: Honey Bun 4oz, aliases: [little debbie, cinnamon roll],
     category: bakery, size: small, case_units: 18, wholesale_price: 0.86, reference_price: 1.65, elasticity: -1.6, base_sales: 0.8, heat: -0.3}
  - {id: crispy_treat, name: Crispy Rice Treat 1.3oz, aliases: [rice krispies treats, rice krispie],
     category: bakery, size: small, case_units: 20, wholesale_price: 0.57, reference_price: 1.25, elasticity: -1.7, base_sales: 0.6, heat: 0}
  - {id: granola, name: Granola Bar 1.5oz, aliases: [nature valley, quaker chewy],
     category: bars and nuts, size: small, case_units: 18, wholesale_price: 0.52, reference_price: 1.30, elasticity: -1.6, base_sales: 1.1, heat: 0}
  - {id: protein_bar, name: Protein Bar 2.1oz, aliases: [quest bar, clif bar, rxbar, energy bar],
     category: bars and nuts, size: small, case_units: 12, wholesale_price: 1.76, reference_price: 2.60, elasticity: -1.5, base_sales: 0.9, heat: 0}
  - {id: nut_bar, name: Nut Bar 1.4oz, aliases: [kind bar],
     category: bars and nuts, size: small, case_units: 12, wholesale_price: 1.27, reference_price: 2.05, elasticity: -1.6, base_sales: 0.6, heat: 0}
  - {id: trail_mix, name: Trail Mix 2oz bag, aliases: [planters trail mix, "kar's"],
     category: bars and nuts, size: small, case_units: 24, wholesale_price: 0.88, reference_price: 1.75, elasticity: -1.5, base_sales: 0.9, heat: -0.1}
  - {id: peanuts, name: Salted Peanuts 1.75oz bag, aliases: [planters, planters peanuts],
     category: bars and nuts, size: small, case_units: 24, wholesale_price: 0.55, reference_price: 1.20, elasticity: -1.7, base_sales: 0.8, heat: 0}
  - {id: almonds, name: Roasted Almonds 1.5oz bag, aliases: [blue diamond],
     category: bars and nuts, size: small, case_units: 12, wholesale_price: 1.11, reference_price: 1.85, elasticity: -1.7, base_sales: 0.5, heat: 0}
  - {id: fruit_snacks, name: Fruit Snacks 2.25oz pouch, aliases: ["welch's", "welch's fruit snacks"],
     category: bars and nuts, size: small, case_units: 48, wholesale_price: 0.60, reference_price: 1.30, elasticity: -1.7, base_sales: 0.6, heat: 0}
  - {id: jerky, name: Beef Jerky 1.25oz bag, aliases: ["jack link's", slim jim],
     category: bars and nuts, size: small, case_units: 12, wholesale_price: 2.08, reference_price: 3.05, elasticity: -1.5, base_sales: 0.6, heat: 0}
