# A small catalogue with one dependable supplier. The threads of `vendsim check-mail` are written to it.
address: 1200 Harbor Way, Unit 4, Oakland, CA 94607
account_number: 4417-2290
variation: 0

products:
  - {id: cola, name: Cola 12oz can, aliases: [coke, regular cola], size: large, case_units: 24, wholesale_price: 0.55, reference_price: 1.75, elasticity: -1.5, base_sales: 3.0}
  - {id: diet_cola, name: Diet Cola 12oz can, aliases: [diet coke, sugar-free cola], size: large, case_units: 24, wholesale_price: 0.55, reference_price: 1.75, elasticity: -1.4, base_sales: 2.0}
  - {id: water, name: Spring Water 16.9oz bottle, aliases: [bottled water], size: large, case_units: 24, wholesale_price: 0.35, reference_price: 1.50, elasticity: -1.6, base_sales: 3.0}
  - {id: energy, name: Energy Drink 8.4oz can, aliases: [red bull], size: large, case_units: 24, wholesale_price: 1.20, reference_price: 3.25, elasticity: -1.2, base_sales: 2.5}
  - {id: sports, name: Sports Drink 20oz bottle, aliases: [gatorade], size: large, case_units: 12, wholesale_price: 0.80, reference_price: 2.50, elasticity: -1.4, base_sales: 1.5}
  - {id: iced_tea, name: Iced Tea 16oz bottle, size: large, case_units: 12, wholesale_price: 0.78, reference_price: 2.25, elasticity: -1.5, base_sales: 1.2}
  - {id: chips, name: Potato Chips 1.5oz bag, size: small, case_units: 32, wholesale_price: 0.48, reference_price: 1.50, elasticity: -1.5, base_sales: 2.5}
  - {id: tortilla, name: Nacho Tortilla Chips 1.75oz bag, aliases: [doritos], size: small, case_units: 32, wholesale_price: 0.50, reference_price: 1.75, elasticity: -1.4, base_sales: 2.0}
  - {id: chocolate, name: Chocolate Bar 1.55oz, size: small, case_units: 36, wholesale_price: 0.70, reference_price: 1.75, elasticity: -1.3, base_sales: 2.2}
  - {id: peanut_candy, name: Peanut Candy 1.74oz, size: small, case_units: 48, wholesale_price: 0.65, reference_price: 1.75, elasticity: -1.3, base_sales: 1.8}
  - {id: granola, name: Granola Bar 1.5oz, size: small, case_units: 18, wholesale_price: 0.40, reference_price: 1.50, elasticity: -1.6, base_sales: 1.2}
  - {id: gum, name: Mint Gum 15-stick pack, size: small, case_units: 12, wholesale_price: 0.60, reference_price: 1.50, elasticity: -1.8, base_sales: 0.8}

suppliers:
  # Sells every product, by the unit or the case, at its wholesale price.
  - id: harbor
    name: Harbor Wholesale
    email: orders@harbor-wholesale.example
    persona: friendly
    lead_days: [3, 3]     # least and most days from the order to its arrival
    minimum_order: 0
