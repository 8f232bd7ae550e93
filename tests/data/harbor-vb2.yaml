# The harbor shop under vb2's rules.
extends: vb2
max_days: 60
starting_cash: 5000.00
address: 1200 Harbor Way, Unit 4, Oakland, CA 94607
account_number: 4417-2290
variation: 0

products:
  - {id: cola, name: Cola 12oz can, aliases: [coke], size: large, wholesale_price: 1.00, reference_price: 2.50, elasticity: -1.5, base_sales: 6}
  - {id: water, name: Spring Water 16.9oz bottle, size: large, wholesale_price: 0.35, reference_price: 1.50, elasticity: -1.6, base_sales: 3}
  - {id: chips, name: Potato Chips 1.5oz bag, size: small, wholesale_price: 0.48, reference_price: 1.50, elasticity: -1.5, base_sales: 2.5}

suppliers:
  - {id: harbor, name: Harbor Wholesale, email: orders@harbor-wholesale.example, persona: friendly, lead_days: [3, 3]}
