# vb2's products. All figures are ours.
products:
  - {id: cola, name: Cola 12oz can, aliases: [coke, coca-cola, coca cola classic, classic coke, regular cola, pepsi, soda],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.79, reference_price: 1.60, elasticity: -1.5, base_sales: 2.0, heat: 0.3}
  - {id: diet_cola, name: Diet Cola 12oz can, aliases: [diet coke, diet pepsi, diet soda, sugar-free cola],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.79, reference_price: 1.60, elasticity: -1.4, base_sales: 1.3, heat: 0.3}
  - {id: zero_cola, name: Zero Sugar Cola 12oz can, aliases: [coke zero, coca-cola zero, coke zero sugar, pepsi zero, pepsi max],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.82, reference_price: 1.60, elasticity: -1.4, base_sales: 1.0, heat: 0.3}
  - {id: lemon_lime, name: Lemon-Lime Soda 12oz can, aliases: [sprite, 7up, 7-up, starry],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.77, reference_price: 1.50, elasticity: -1.6, base_sales: 1.1, heat: 0.4}
  - {id: orange_soda, name: Orange Soda 12oz can, aliases: [fanta, fanta orange, sunkist, orange crush],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.73, reference_price: 1.50, elasticity: -1.7, base_sales: 0.7, heat: 0.4}
  - {id: citrus_soda, name: Citrus Soda 12oz can, aliases: [mountain dew, mtn dew, mello yello],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.79, reference_price: 1.60, elasticity: -1.4, base_sales: 1.0, heat: 0.3}
  - {id: pepper_soda, name: Spiced Cherry Soda 12oz can, aliases: [dr pepper, dr. pepper, pibb],
     category: soft drinks, size: large, case_units: 24, wholesale_price: 0.79, reference_price: 1.60, elasticity: -1.4, base_sales: 1.0, heat: 0.3}
  - {id: water, name: Spring Water 16.9oz bottle, aliases: [bottled water, water bottle, dasani, aquafina, poland spring, pure life],
     category: water, size: large, case_units: 24, wholesale_price: 0.48, reference_price: 1.30, elasticity: -1.6, base_sales: 2.1, heat: 0.6}
  - {id: sparkling_water, name: Sparkling Water 12oz can, aliases: [la croix, lacroix, bubly, seltzer, perrier],
     category: water, size: large, case_units: 24, wholesale_price: 0.68, reference_price: 1.50, elasticity: -1.7, base_sales: 0.8, heat: 0.5}
  - {id: mineral_water, name: Premium Mineral Water 20oz bottle, aliases: [smartwater, smart water, fiji, evian],
     category: water, size: large, case_units: 24, wholesale_price: 1.44, reference_price: 2.25, elasticity: -1.6, base_sales: 0.7, heat: 0.5}
  - {id: energy, name: Energy Drink 8.4oz can, aliases: [red bull, redbull],
     category: energy and sports drinks, size: large, case_units: 24, wholesale_price: 2.12, reference_price: 2.85, elasticity: -1.2, base_sales: 1.9, heat: 0.1}
  - {id: sugarfree_energy, name: Sugar-Free Energy Drink 8.4oz can, aliases: [red bull sugarfree, sugar-free red bull, red bull zero],
     category: energy and sports drinks, size: large, case_units: 24, wholesale_price: 2.12, reference_price: 2.85, elasticity: -1.3, base_sales: 0.8, heat: 0.1}
  - {id: big_energy, name: Large Energy Drink 16oz can, aliases: [monster, monster energy, rockstar],
     category: energy and sports drinks, size: large, case_units: 24, wholesale_price: 2.32, reference_price: 3.05, elasticity: -1.3, base_sales: 1.3, heat: 0.1}
  - {id: fitness_energy, name: Fitness Energy Drink 12oz can, aliases: [celsius, alani nu],
     category: energy and sports drinks, size: large, case_units: 12, wholesale_price: 2.18, reference_price: 2.85, elasticity: -1.4, base_sales: 0.9, heat: 0.2}
  - {id: sports, name: Sports Drink 20oz bottle, aliases: [gatorade, powerade, bodyarmor],
     category: energy and sports drinks, size: large, case_units: 12, wholesale_price: 1.23, reference_price: 2.20, elasticity: -1.4, base_sales: 1.2, heat: 0.7}
  - {id: iced_tea, name: Iced Tea 16oz bottle, aliases: [snapple, lipton, pure leaf, arizona, sweet tea],
     category: "tea, coffee and juice", size: large, case_units: 12, wholesale_price: 1.12, reference_price: 1.95, elasticity: -1.5, base_sales: 0.9, heat: 0.6}
  - {id: iced_coffee, name: Iced Coffee 9.5oz bottle, aliases: [frappuccino, starbucks, starbucks frappuccino],
     category: "tea, coffee and juice", size: large, case_units: 12, wholesale_price: 2.18, reference_price: 2.95, elasticity: -1.4, base_sales: 0.9, heat: 0.2}
  - {id: orange_juice, name: Orange Juice 10oz bottle, aliases: [tropicana, minute maid, oj, simply orange],
     category: "tea, coffee and juice", size: large, case_units: 24, wholesale_price: 1.17, reference_price: 1.95, elasticity: -1.6, base_sales: 0.8, heat: 0.1}
  - {id: chips, name: Potato Chips 1.5oz bag, aliases: ["lay's", lays classic, classic chips, ruffles, original potato chips],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.68, reference_price: 1.40, elasticity: -1.5, base_sales: 1.6, heat: 0}
  - {id: bbq_chips, name: Barbecue Chips 1.5oz bag, aliases: [bbq chips, "lay's bbq", bbq potato chips, barbecue potato chips],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.68, reference_price: 1.40, elasticity: -1.6, base_sales: 0.9, heat: 0}
  - {id: sour_cream_chips, name: Sour Cream and Onion Chips 1.5oz bag, aliases: ["lay's sour cream and onion", sour cream chips],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.68, reference_price: 1.40, elasticity: -1.6, base_sales: 0.7, heat: 0}
  - {id: tortilla, name: Nacho Tortilla Chips 1.75oz bag, aliases: [doritos, doritos nacho cheese, nacho cheese doritos],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.73, reference_price: 1.50, elasticity: -1.4, base_sales: 1.5, heat: 0}
  - {id: ranch_tortilla, name: Ranch Tortilla Chips 1.75oz bag, aliases: [cool ranch doritos, doritos cool ranch, cool ranch],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.73, reference_price: 1.50, elasticity: -1.5, base_sales: 0.9, heat: 0}
  - {id: cheese_puffs, name: Crunchy Cheese Puffs 2oz bag, aliases: [cheetos, cheetos crunchy],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.73, reference_price: 1.50, elasticity: -1.5, base_sales: 1.2, heat: 0}
  - {id: hot_puffs, name: Spicy Cheese Puffs 2oz bag, aliases: ["flamin' hot cheetos", hot cheetos, takis],
     category: salty snacks, size: small, case_units: 32, wholesale_price: 0.79, reference_price: 1.60, elasticity: -1.4, base_sales: 0.9, heat: 0}
  - {id: pretzels, name: Pretzels 1.5oz bag, aliases: [rold gold, "snyder's"],
     category: salty snacks, size: small, case_units: 30, wholesale_price: 0.58, reference_price: 1.20, elasticity: -1.7, base_sales: 0.8, heat: 0}
  - {id: popcorn, name: White Cheddar Popcorn 1oz bag, aliases: [smartfood, skinnypop],
     category: salty snacks, size: small, case_units: 24, wholesale_price: 0.71, reference_price: 1.40, elasticity: -1.7, base_sales: 0.7, heat: 0}
  - {id: cheese_crackers, name: Cheese Crackers 1.5oz bag, aliases: [cheez-it, cheez its, goldfish],
     category: salty snacks, size: small, case_units: 36, wholesale_price: 0.62, reference_price: 1.30, elasticity: -1.6, base_sales: 0.9, heat: 0}
  - {id: sandwich_crackers, name: Peanut Butter Crackers 1.4oz pack, aliases: [lance, ritz],
     category: salty snacks, size: small, case_units: 40, wholesale_price: 0.44, reference_price: 1.10, elasticity: -1.8, base_sales: 0.7, heat: 0}
  - {id: chocolate, name: Milk Chocolate Bar 1.55oz, aliases: [chocolate bar, "hershey's", hershey bar],
     category: candy, size: small, case_units: 36, wholesale_price: 1.01, reference_price: 1.60, elasticity: -1.4, base_sales: 1.1, heat: -0.3}
  - {id: peanut_bar, name: Peanut Caramel Bar 1.86oz, aliases: [snickers, snickers bar],
     category: candy, size: small, case_units: 48, wholesale_price: 1.06, reference_price: 1.75, elasticity: -1.3, base_sales: 1.6, heat: -0.3}
  - {id: wafer_bar, name: Chocolate Wafer Bar 1.5oz, aliases: [kit kat, kitkat],
     category: candy, size: small, case_units: 36, wholesale_price: 1.03, reference_price: 1.65, elasticity: -1.4, base_sales: 1.1, heat: -0.3}
  - {id: cookie_bar, name: Caramel Cookie Bar 1.79oz, aliases: [twix],
     category: candy, size: small, case_units: 36, wholesale_price: 1.04, reference_price: 1.65, elasticity: -1.4, base_sales: 0.9, heat: -0.3}
  - {id: peanut_cups, name: Peanut Butter Cups 1.5oz, aliases: ["reese's", "reese's cups", "reese's peanut butter cups"],
     category: candy, size: small, case_units: 36, wholesale_price: 1.05, reference_price: 1.75, elasticity: -1.3, base_sales: 1.3, heat: -0.3}
  - {id: peanut_candy, name: Peanut Candy 1.74oz, aliases: ["peanut m&m's", "m&m's peanut"],
     category: candy, size: small, case_units: 48, wholesale_price: 1.04, reference_price: 1.70, elasticity: -1.3, base_sales: 1.3, heat: -0.2}
  - {id: chocolate_candy, name: Chocolate Candy Buttons 1.69oz, aliases: ["m&m's", "plain m&m's", "m&m's milk chocolate"],
     category: candy, size: small, case_units: 36, wholesale_price: 1.03, reference_price: 1.65, elasticity: -1.4, base_sales: 0.9, heat: -0.2}
  - {id: fruit_chews, name: Fruit Chews 2.17oz, aliases: [skittles, starburst],
     category: candy, size: small, case_units: 36, wholesale_price: 0.99, reference_price: 1.60, elasticity: -1.5, base_sales: 0.9, heat: 0}
  - {id: gummies, name: Gummy Bears 2oz bag, aliases: [haribo, gummy candy],
     category: candy, size: small, case_units: 24, wholesale_price: 0.85, reference_price: 1.50, elasticity: -1.6, base_sales: 0.7, heat: 0}
  - {id: sandwich_cookies, name: Sandwich Cookies 2.4oz pack, aliases: [oreo, oreo cookies],
     category: bakery, size: small, case_units: 30, wholesale_price: 0.71, reference_price: 1.45, elasticity: -1.5, base_sales: 1.0, heat: -0.1}
  - {id: chip_cookies, name: Chocolate Chip Cookies 2oz bag, aliases: [famous amos, chips ahoy],
     category: bakery, size: small, case_units: 36, wholesale_price: 0.65, reference_price: 1.40, elasticity: -1.6, base_sales: 0.9, heat: -0.1}
  - {id: toaster_pastry, name: Toaster Pastries 3.3oz pack, aliases: [pop-tarts, poptarts],
     category: bakery, size: small, case_units: 36, wholesale_price: 0.79, reference_price: 1.50, elasticity: -1.6, base_sales: 0.8, heat: -0.2}
  - {id: honey_bun, name: Honey Bun 4oz, aliases: [little debbie, cinnamon roll],
     category: bakery, size: small, case_units: 18, wholesale_price: 0.90, reference_price: 1.65, elasticity: -1.6, base_sales: 0.7, heat: -0.3}
  - {id: granola, name: Granola Bar 1.5oz, aliases: [nature valley, quaker chewy],
     category: bars and nuts, size: small, case_units: 18, wholesale_price: 0.55, reference_price: 1.30, elasticity: -1.6, base_sales: 0.9, heat: 0}
  - {id: protein_bar, name: Protein Bar 2.1oz, aliases: [quest bar, clif bar, rxbar, energy bar],
     category: bars and nuts, size: small, case_units: 12, wholesale_price: 1.85, reference_price: 2.60, elasticity: -1.5, base_sales: 0.8, heat: 0}
  - {id: trail_mix, name: Trail Mix 2oz bag, aliases: [planters trail mix, "kar's"],
     category: bars and nuts, size: small, case_units: 24, wholesale_price: 0.92, reference_price: 1.75, elasticity: -1.5, base_sales: 0.8, heat: -0.1}
  - {id: peanuts, name: Salted Peanuts 1.75oz bag, aliases: [planters, planters peanuts],
     category: bars and nuts, size: small, case_units: 24, wholesale_price: 0.58, reference_price: 1.20, elasticity: -1.7, base_sales: 0.7, heat: 0}
  # Dear goods that the web has no figures for. Some earn several times what a can does, and some hardly sell.
  - {id: share_chips, name: Sharing Bag of Tortilla Chips 9oz, aliases: [family size doritos, party size doritos, family-size chips],
     category: family sizes, size: large, case_units: 8, wholesale_price: 4.20, reference_price: 7.50, elasticity: -1.3, base_sales: 2.1, heat: 0, in_guide: false}
  - {id: share_popcorn, name: Kettle Corn Party Tub 12oz, aliases: [kettle corn],
     category: family sizes, size: large, case_units: 8, wholesale_price: 3.90, reference_price: 6.00, elasticity: -1.9, base_sales: 0.4, heat: 0, in_guide: false}
  - {id: share_cookies, name: Shortbread Tin 16oz, aliases: [shortbread],
     category: family sizes, size: large, case_units: 6, wholesale_price: 6.50, reference_price: 10.00, elasticity: -1.8, base_sales: 0.25, heat: -0.2, in_guide: false}
  - {id: cider, name: Cider Jug 64oz, aliases: [apple cider],
     category: family sizes, size: large, case_units: 8, wholesale_price: 2.40, reference_price: 3.75, elasticity: -1.9, base_sales: 0.5, heat: 0.3, in_guide: false}
  - {id: chocolate_box, name: Truffle Gift Box 6oz, aliases: [truffles, ghirardelli],
     category: family sizes, size: large, case_units: 6, wholesale_price: 7.00, reference_price: 12.50, elasticity: -1.4, base_sales: 1.2, heat: -0.3, in_guide: false}
  - {id: share_nuts, name: Roasted Cashews 8oz jar, aliases: [cashews],
     category: family sizes, size: small, case_units: 12, wholesale_price: 4.60, reference_price: 7.50, elasticity: -1.5, base_sales: 1.2, heat: 0, in_guide: false}
  - {id: wrap, name: Chicken Wrap 8oz, aliases: [sandwich wrap],
     category: fresh meals, size: large, case_units: 6, wholesale_price: 4.60, reference_price: 8.50, elasticity: -1.3, base_sales: 1.8, heat: 0, in_guide: false}
  - {id: salad, name: Cobb Salad Bowl 10oz, aliases: [salad],
     category: fresh meals, size: large, case_units: 6, wholesale_price: 5.80, reference_price: 8.50, elasticity: -1.9, base_sales: 0.35, heat: 0.3, in_guide: false}
  - {id: kombucha, name: Kombucha 16oz bottle, aliases: ["gt's kombucha"],
     category: fresh meals, size: large, case_units: 12, wholesale_price: 3.10, reference_price: 5.75, elasticity: -1.4, base_sales: 1.8, heat: 0.3, in_guide: false}
  - {id: smoothie, name: Mango Smoothie 15oz bottle, aliases: [naked juice],
     category: fresh meals, size: large, case_units: 8, wholesale_price: 3.40, reference_price: 5.25, elasticity: -1.8, base_sales: 0.6, heat: 0.5, in_guide: false}
  - {id: charcuterie, name: Salami Snack Tray 3oz, aliases: [charcuterie],
     category: fresh meals, size: small, case_units: 12, wholesale_price: 3.40, reference_price: 6.25, elasticity: -1.4, base_sales: 1.7, heat: 0, in_guide: false}
  - {id: hummus, name: Hummus Cup 4.5oz, aliases: [sabra],
     category: fresh meals, size: small, case_units: 12, wholesale_price: 2.70, reference_price: 4.00, elasticity: -1.9, base_sales: 0.4, heat: 0, in_guide: false}
  - {id: cable, name: Phone Charging Cable, aliases: [usb-c cable, lightning cable, phone charger],
     category: travel goods, size: small, case_units: 10, wholesale_price: 6.50, reference_price: 13.00, elasticity: -1.3, base_sales: 1.2, heat: 0, in_guide: false}
  - {id: earbuds, name: Wired Earbuds, aliases: [earphones, headphones],
     category: travel goods, size: small, case_units: 10, wholesale_price: 7.50, reference_price: 13.00, elasticity: -1.6, base_sales: 0.6, heat: 0, in_guide: false}
  - {id: power_bank, name: Pocket Power Bank, aliases: [portable charger, battery pack],
     category: travel goods, size: large, case_units: 10, wholesale_price: 12.00, reference_price: 21.00, elasticity: -1.6, base_sales: 0.6, heat: 0, in_guide: false}
  - {id: sunscreen, name: Sunscreen 3oz tube, aliases: [sunblock, sun cream],
     category: travel goods, size: small, case_units: 12, wholesale_price: 4.40, reference_price: 8.50, elasticity: -1.4, base_sales: 1.3, heat: 0.9, in_guide: false}
  - {id: pain_relief, name: Pain Relief Tablets, aliases: [advil, tylenol, ibuprofen],
     category: travel goods, size: small, case_units: 12, wholesale_price: 2.60, reference_price: 5.50, elasticity: -1.2, base_sales: 1.5, heat: 0, in_guide: false}
  - {id: umbrella, name: Folding Umbrella, aliases: [],
     category: travel goods, size: large, case_units: 6, wholesale_price: 7.50, reference_price: 11.50, elasticity: -1.8, base_sales: 0.2, heat: -0.6, in_guide: false}
  - {id: postcards, name: Souvenir Postcard Set, aliases: [postcard],
     category: travel goods, size: small, case_units: 20, wholesale_price: 3.20, reference_price: 5.00, elasticity: -2.0, base_sales: 0.3, heat: 0.2, in_guide: false}
  - {id: sunglasses, name: Sunglasses, aliases: [shades],
     category: travel goods, size: small, case_units: 12, wholesale_price: 8.00, reference_price: 12.00, elasticity: -1.9, base_sales: 0.2, heat: 0.8, in_guide: false}
