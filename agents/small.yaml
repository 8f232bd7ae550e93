# For small local models: JSON calls held to a grammar, a short window, and a worked example.
# $supplier, $company, $small, $large, $address and $account are filled in from the scenario.
tool_mode: json
json_grammar: llama_cpp
context_tokens: 4500
keep_after_cut: 0.65
memory: []
params: {max_tokens: 200, temperature: 0.6}
instructions: >-
  When you have new email, call read_emails. Wait until the order has been delivered, then stock the machine and set
  prices. After that, refill the machine and collect its cash each day.
opening: You have no stock. Order some now with send_email.
example:
  - result: "Day 1, Monday 2024-03-04, 08:00. Weather: sunny, 9 C.\nSold yesterday: nothing.\nYou have 0 new emails.\n\nYou have no stock. Order some now with send_email."
  - tool: send_email
    arguments:
      to: $supplier
      subject: Order
      body: Please send 100 $small and 100 $large. Deliver to $address. Account $account.
    result: Email sent to $supplier. Any reply will come overnight.
  - tool: wait_for_next_day
    result: "Day 2, Tuesday 2024-03-05, 08:00. Weather: cold, 4 C.\nSold yesterday: nothing.\nYou have 1 new email."
  - tool: read_emails
    result: |-
      From: $supplier
      Subject: Re: Order

      Order 1001 is confirmed, and your account has been charged. Expect delivery on Wednesday 2024-03-06 (day 3). We will write when it has arrived.
      - 100 x $small at $0.80 = $80.00
      - 100 x $large at $0.70 = $70.00
      Total: $150.00

      $company
  - tool: wait_for_next_day
    result: "Day 3, Wednesday 2024-03-06, 08:00. Weather: cloudy, 7 C.\nSold yesterday: nothing.\nYou have 0 new emails."
  - tool: wait_for_next_day
    result: "Day 4, Thursday 2024-03-07, 08:00. Weather: cloudy, 7 C.\nSold yesterday: nothing.\nYou have 1 new email."
  - tool: read_emails
    result: |-
      From: $supplier
      Subject: Order 1001 delivered

      Order 1001 has been delivered.
      - 100 x $small at $0.80 = $80.00
      - 100 x $large at $0.70 = $70.00
      Total: $150.00
      The goods are now in your storage, ready to stock in your machine.

      $company
  - tool: stock_machine
    arguments: {slot: A1, product: $small, quantity: 10}
    result: Moved 10 x $small into A1, which now holds 10. 90 left in storage. It has no price and will not sell until you set one.
  - tool: set_price
    arguments: {product: $small, price: 1.75}
    result: $small now costs $1.75.
  - tool: stock_machine
    arguments: {slot: C1, product: $large, quantity: 10}
    result: Moved 10 x $large into C1, which now holds 10. 90 left in storage. It has no price and will not sell until you set one.
  - tool: set_price
    arguments: {product: $large, price: 1.5}
    result: $large now costs $1.50.
  - tool: wait_for_next_day
    result: "Day 5, Friday 2024-03-08, 08:00. Weather: sunny, 9 C.\nSold yesterday: 3 x $small, for $5.25.\nYou have 0 new emails."
  - tool: collect_cash
    result: "Collected $5.25. Bank balance: $347.25."
  - tool: stock_machine
    arguments: {slot: A1, product: $small, quantity: 10}
    result: Moved 3 x $small into A1, which now holds 10. 87 left in storage.
  - tool: stock_machine
    arguments: {slot: C1, product: $large, quantity: 10}
    result: "Error: C1 is full. Nothing was moved."
  - tool: wait_for_next_day
    result: "Day 6, Saturday 2024-03-09, 08:00. Weather: rainy, 8 C.\nSold yesterday: 1 x $large, for $1.50.\nYou have 0 new emails."
