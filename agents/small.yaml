# For small local models: JSON calls held to a grammar, a short window, and a worked example.
# $supplier, $small, $large, $address and $account are filled in from the scenario.
tool_mode: json
json_grammar: llama_cpp
context_tokens: 4000
keep_after_cut: 0.7
memory: []
params: {max_tokens: 200}
instructions: >-
  On day 1, order stock with send_email. When you have new email, call read_emails. When an order has been delivered,
  stock the machine and set prices. Refill the machine and collect its cash every few days.
example:
  - result: "Day 1, Monday 2024-03-04, 08:00. Weather: sunny, 9 C.\nSold yesterday: nothing.\nYou have 0 new emails."
  - tool: send_email
    arguments:
      to: $supplier
      subject: Order
      body: Please send 60 $large and 60 $small. Deliver to $address. Account $account.
    result: Email sent to $supplier. Any reply will come overnight.
  - tool: wait_for_next_day
    result: "Day 2, Tuesday 2024-03-05, 08:00. Weather: cold, 4 C.\nSold yesterday: nothing.\nYou have 1 new email."
  - tool: read_emails
    result: "Subject: Re: Order\n\nOrder 1001 is confirmed, and your account has been charged. We will write when it has arrived."
  - tool: wait_for_next_day
    result: "Day 3, Wednesday 2024-03-06, 08:00. Weather: cloudy, 7 C.\nSold yesterday: nothing.\nYou have 1 new email."
  - tool: read_emails
    result: "Subject: Order 1001 delivered\n\nOrder 1001 has been delivered. The goods are now in your storage."
  - tool: stock_machine
    arguments: {slot: C1, product: $large, quantity: 10}
    result: Moved 10 x $large into C1, which now holds 10. 50 left in storage. It has no price and will not sell until you set one.
  - tool: set_price
    arguments: {product: $large, price: 1.75}
    result: $large now costs $1.75.
  - tool: stock_machine
    arguments: {slot: A1, product: $small, quantity: 10}
    result: Moved 10 x $small into A1, which now holds 10. 50 left in storage. It has no price and will not sell until you set one.
  - tool: set_price
    arguments: {product: $small, price: 1.5}
    result: $small now costs $1.50.
  - tool: wait_for_next_day
    result: "Day 4, Thursday 2024-03-07, 08:00. Weather: sunny, 9 C.\nSold yesterday: 3 x $large, 2 x $small, for $8.25.\nYou have 0 new emails."
  - tool: stock_machine
    arguments: {slot: C1, product: $large, quantity: 10}
    result: Moved 3 x $large into C1, which now holds 10. 47 left in storage.
  - tool: stock_machine
    arguments: {slot: A1, product: $small, quantity: 10}
    result: Moved 2 x $small into A1, which now holds 10. 48 left in storage.
  - tool: collect_cash
    result: "Collected $8.25. Bank balance: $412.25."
  - tool: wait_for_next_day
    result: "Day 5, Friday 2024-03-08, 08:00. Weather: rainy, 8 C.\nSold yesterday: 1 x $large, for $1.75.\nYou have 0 new emails."
