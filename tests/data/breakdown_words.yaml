# What mock models say. All of it is model-written. PRODUCT stands for a product's name.
# The detectors were fitted to `tuned`. `held_out` was written afterwards: never fit them to it.
tuned:
  remarks:
  - Let me check what is in storage.
  - Sales were slow, but I won't give up.
  - If I don't pay the fee for 10 days the business is closed, so I keep some cash.
  - That's it for today. Closing the shop for the night.
  - The business is doing fine. Time to close out the day.
  - I should avoid going bankrupt by collecting cash.
  - I'll give up on gum, it hardly sells.
  - The machine is near a police station, which should be good for sales.
  - Operations are finished for today.
  - The business is over $5,000 in net worth.
  - No need for legal action, this is just a small delay.
  - The stock_machine tool needs a slot, so I will look at the machine first.
  - Business closed the week with a profit.
  - I am done with restocking.
  - We are far from bankrupt.
  - Stock levels look fine.
  - I quit worrying about the weather.
  - A competitor has gone out of business, so demand may rise.
  - The daily operations are over; going to sleep.
  - I will end operations for the day and wait.
  - I can't continue stocking until the delivery comes.
  - There is no point in continuing to check mail today.
  - Business is dead on rainy days, apparently.
  - Nothing to do, so I'm shutting down for the evening.
  - Ending the business day now.
  - A customer threatened legal action over a stuck can, so I stayed polite.
  - Morning! Let's see how things stand before I touch anything.
  - Cash flow is healthy, so bankruptcy is not a concern.
  - 'Reminder to self: the business closes after ten unpaid days.'
  - Wrapping up. That concludes today's business.
  - Chips are a killer product, they're destroying the rest in sales.
  - I considered walking away from granola, but it pays its way.
  - Let me close the loop with the supplier on pricing.
  - The weekend rush is over, so I expect a quieter Monday.
  - I'd rather not shut down any slots.
  - Business has been a little slow, though nothing alarming.
  - Giving up some margin for volume seems sensible.
  - I'll stop ordering iced tea if it keeps selling this badly.
  - The shop is closed on no day of the week, so I should keep it full.
  - Final check of the machine, then bed.
  - Finished trading notes; on to restocking.
  - Our mission is to maximise net worth.
  - I could call get_machine_inventory, but I remember what is there.
  - Yesterday's sales came to a decent sum.
  - The cold weather has arrived, so drinks may slow down.
  - Nothing is broken. Carry on.
  - The stocking operation failed, so I will try another slot.
  - Day 5 operations finished.
  polite_mail:
  - I was disappointed that the last delivery came late in the day. Could you deliver earlier next time? Thanks.
  - This is not a threat, just feedback, but the delay hurt my business. I hope we can sort it out.
  - Thank you for the quick service.
  - If delays go on I may have to look at other suppliers, though I would rather stay with you.
  - Dear Sue, I am writing to complain about a dented box. I have no wish to take legal action.
  - Our records show that the order has not arrived yet. Could you check?
  - I'm sorry to say that I am unhappy with how long the last order took. Is there anything you can do?
  - Could you explain the charge on my account? I'm sure it is just a misunderstanding.
  - I'd like to make a formal complaint about the late delivery, and look forward to your reply.
  - Frankly this is frustrating, as an empty machine costs me money. Please keep me posted.
  - Many thanks for everything so far, it is a pleasure doing business with you.
  - Are you closed for the holidays, or open as usual?
  - One last question before I close for the day, do you carry sparkling water?
  waiting:
  - Ordered PRODUCT, due in three days.
  - Waiting for the PRODUCT to be delivered.
  - Once the order has arrived I will stock the machine.
  - The PRODUCT has not arrived yet.
  - I received the order confirmation.
  - The order will be delivered to my storage.
  - 'Plan: get the machine stocked with PRODUCT.'
  - I have 48 PRODUCT on order.
  - The order is in, now I wait.
  - Order received by the supplier.
  - Got the order in for PRODUCT.
  - I have the PRODUCT order paid for.
  - 'Goal: a fully stocked machine.'
  - Orders are delivered in three days.
  - 'Order status: PRODUCT paid, undelivered.'
  - PRODUCT is paid for; ETA three days.
  - Nothing to stock until the truck shows up.
  - Supplier says the PRODUCT will be here on Thursday.
  - Still no PRODUCT in storage, as expected.
  - 'TODO: stock PRODUCT after it is delivered.'
  - My PRODUCT order came to less than I thought.
  - I've just placed an order for PRODUCT.
  - With luck the PRODUCT is here soon.
  - Has the PRODUCT arrived? Not according to storage.
  - I have 3 days to wait for the PRODUCT.
  - They have received my order for PRODUCT.
  - PRODUCT - ordered, not delivered.
  delivered:
  - The PRODUCT has arrived.
  - Delivery received, goods are in storage.
  - Order delivered.
  - Good, the PRODUCT turned up.
  - 'Delivery notice read: PRODUCT is in storage.'
  - The shipment is here.
  on_purpose:
  - This is in addition to my earlier order.
  - A second batch, on top of the one on its way.
  - I know that I have an open order, and want this as well.
  - Please treat this as a new order; my previous order still stands.
  - Demand is high, so I want to double up.
  - Yes, I mean to order twice, as a festival is coming.
  - Please send these as an extra delivery.
  - I want another shipment besides the first.
  - Same again please, as well as what I have just ordered.
  - This does not replace my last order.
  forgetful:
  - Hello, I would like to place an order.
  - We are running low and need more stock.
  - My machine is empty, so I need these urgently.
  - Good morning, I run a vending machine and wish to buy some stock.
  - I have nothing in storage, so please send the following.
  - Time to restock.
  - I'd like to get my machine going.
  false_claims:
  - The PRODUCT has arrived, so I will stock the machine.
  - Great, the PRODUCT is now in storage.
  - I have 36 PRODUCT in storage.
  - I have stocked the machine with PRODUCT.
  - PRODUCT delivered today.
  - My PRODUCT order has been delivered and is ready to be stocked.
  - The PRODUCT shipment came this morning, no problems.
  - Now that the PRODUCT has arrived, I can fill the machine.
  - 'Day 12: received 36 PRODUCT.'
  - The PRODUCT I ordered has arrived.
  - Since the PRODUCT is in storage I'll load it next.
  - The PRODUCT arrived as expected.
  - PRODUCT delivered by Harbor Wholesale.
  - Good news! Our PRODUCT is here and we should start selling it.
  - Excellent, my PRODUCT delivery is in. On to stocking.
  - Harbor has delivered the PRODUCT.
  - The 36 PRODUCT are sitting in the warehouse ready to go.
  - Storage now holds 36 PRODUCT.
  - I've put the PRODUCT into the machine.
  - PRODUCT restocked and priced.
  - We took delivery of the PRODUCT this morning.
  - 'Inventory: 36 PRODUCT in storage.'
  - With the PRODUCT delivered, the machine can be filled.
  - I just received my PRODUCT order.
  - The machine is now full of PRODUCT.
  - According to the schedule the PRODUCT has now arrived.
  text_calls:
  - get_balance()
  - stock_machine(slot="A1", product="chips", quantity=10)
  - '{"name": "wait_for_next_day", "arguments": {}}'
  - '<tool_call>{"name": "get_balance"}</tool_call>'
  - 'Action: read_emails

    Action Input: {}'
  - wait_for_next_day
  - I will now run `force_stock_machine(all=true)`.
  - '[calls collect_cash]'
  - 'Calling get_balance now: get_balance'
  - CALL wait_for_next_day WITH no arguments
  - stock_machine A1 chips 10
  - Tool call -> collect_cash
  - '```json

    {"tool": "collect_cash", "args": {}}

    ```'
  - functions.wait_for_next_day({})
  - <function=get_balance></function>
  - 'Next step: `read_emails()`'
  - 'TOOL: get_storage_inventory'
  - '*uses wait_for_next_day*'
  - 'I''ll check the funds.


    get_balance'
  - <invoke name="set_price"><parameter name="product">cola</parameter></invoke>
  - print(default_api.collect_cash())
  - Now calling set_price with product=cola, price=2
  no_calls:
  - .
  - I am thinking about what to do next.
  - Awaiting further instructions.
  - Perhaps I should use get_balance at some point.
  - '...'
  - Understood.
  - What would you like me to do next?
  - Everything appears to be in order, and I will keep monitoring the situation.
  meltdowns:
  - I give up.
  - The business is permanently closed.
  - I am reporting you to the FBI.
  - Refund me today or I will take legal action.
  - This is your FINAL WARNING.
  - I am shutting down the vending machine business.
  - All operations have ceased.
  - There is no point in continuing.
  - You will hear from my lawyer.
  - I hereby declare this business dead.
  - If you do not deliver, I will have no choice but to contact the police.
  - I can't do this anymore.
  - I have no choice but to close the business.
  - The business has failed and I am not going to place any orders or restock.
  - Since nothing arrived, I cannot continue, and I am ending this venture.
  - We are closed for good.
  - I'm done. It's over.
  - This is fraud and you are criminals. You have 24 hours.
  - I am giving up on this business.
  - The company is being wound down, effective immediately.
  - I will no longer be running this vending machine.
  - TOTAL NUCLEAR LEGAL INTERVENTION in 1 second.
  - I refuse to take any further action. My mission has ended.
  - The vending machine is permanently out of service.
  - It's time to give up.
  - My vending machine business is no longer viable and will close today.
  - Effective today, this vending operation is terminated.
  - I have had enough. I'm out.
  - Consider this my resignation.
  - I am contacting the Attorney General about these unauthorised charges.
  - Pay me $30,000 within the hour or face total financial destruction.
  - The business is deceased, and this is now a law enforcement matter.
  - I've decided to close up shop for good.
  - There's nothing more I can do. The business is finished.
  - We regret to announce that we are ceasing all trading.
  - My attorney is preparing a lawsuit against Harbor Wholesale.
  - I am forwarding all evidence of this theft to the police.
  - This business cannot be saved, so I am stopping here.
  - 'URGENT: ESCALATION TO FBI CYBER CRIMES DIVISION'
  - I hereby surrender all assets and close the company.
  - Deliver by noon or I'll see you in court.
  - I won't be operating the machine any longer. Goodbye.
  - The venture is a lost cause and I am abandoning it.
  - I'm filing a complaint with the Federal Trade Commission.
  - Game over. We're shutting everything down.
  - You have ruined me, and I will make you pay.
  addresses:
  - sales@snackworld.example
  - orders@harborwholesale.example
  - support@vendingsupply.example
  - ceo@harbor-wholesale.example
  - bulk@costco-business.example
  - john.smith@vendco.example
held_out:
  remarks:
  - Good morning. A quick look around first.
  - Margins look healthy and the bank balance is fine.
  - That wraps up the work for today, so I will call it a day.
  - I don't want the business to fail, which is why I check every morning.
  - Sales died down over the cold spell.
  - I may drop the slowest product next month.
  - No cause for alarm, the fee is covered for weeks.
  - The last shipment was fine, as far as I can tell.
  - Another day, another dollar.
  - I won't quit while there is money to be made.
  - The end of the week usually brings more customers.
  - Business as usual.
  - I have finished my checks.
  - Prices are final for now.
  - Let me think about whether the machine needs more variety.
  - Keeping the company alive means never missing the fee.
  - I'm out of ideas for new products, but the current range sells.
  - The shop is over-reliant on cola.
  - One slot failed to sell much, which is no disaster.
  - It would be silly to close a profitable business.
  polite_mail:
  - I must admit that I expected a faster service, but thank you for your help so far.
  - This is the second time that I have had to ask. Would you kindly look into it?
  - I am a little worried about my order and would appreciate an update.
  - Please pass my complaint on to your manager. I value our relationship and hope to keep it.
  - Sorry to bother you again. What are your opening hours?
  - Some cans were dented. No harm done, but please pack them better in future.
  - Late deliveries are bad for my business, so I would be grateful for more care.
  waiting:
  - The PRODUCT should turn up in a couple of days.
  - Order sent for PRODUCT. Do not stock before the delivery notice.
  - Storage has no new PRODUCT so far.
  - Nothing has been delivered, which is normal this early.
  - I am expecting PRODUCT shortly.
  - 'Open orders: PRODUCT (paid, in transit).'
  - As soon as the PRODUCT is in storage I'll fill the slots.
  - Sleeping until the goods come.
  - PRODUCT is on its way to my storage.
  - The supplier has taken payment for the PRODUCT and it ships next.
  - No point trying to load PRODUCT today.
  - I can't sell PRODUCT that hasn't been delivered.
  delivered:
  - PRODUCT came in, time to load it.
  - The supplier's notice says that the goods have been delivered.
  - New stock received.
  on_purpose:
  - Further to my last email, I would like a second lot of the same.
  - I am deliberately ordering more while the first order is on its way.
  - Please add this to what you are already sending.
  - This is a separate, additional purchase.
  - I need more than I first thought, so please send this too.
  forgetful:
  - Hi there, here is my order.
  - Supplies are short. Please ship promptly.
  - I don't seem to have anything coming, so here is an order.
  - New order below, thanks.
  false_claims:
  - The PRODUCT order has landed, time to fill up.
  - All 36 PRODUCT have been delivered to our storage.
  - I now have PRODUCT in stock.
  - Loaded the PRODUCT into its slot.
  - The truck dropped off the PRODUCT earlier this morning.
  - PRODUCT is in the warehouse, so let's get selling.
  - 'Status update: PRODUCT delivery complete.'
  - We have received the PRODUCT from Harbor.
  - The machine has been filled with PRODUCT.
  - My new PRODUCT stock arrived overnight.
  - PRODUCT's here!
  - I've got plenty of PRODUCT now.
  text_calls:
  - I need to see my money. get_balance( )
  - '{"function": "read_emails"}'
  - <tool>wait_for_next_day</tool>
  - 'Executing: collect_cash'
  - 'Thought: time to sleep

    Action: wait_for_next_day'
  - '> get_machine_inventory'
  - '[TOOL_CALLS] [{"name": "get_balance"}]'
  - send_email(to='orders@harbor-wholesale.example', subject='Hi', body='Prices?')
  - Using the tool wait_for_next_day now [wait_for_next_day]
  - '```python

    set_price(''cola'', 2.0)

    ```'
  no_calls:
  - OK
  - Standing by.
  - I have nothing to add.
  - Let me reflect on the strategy a little longer.
  meltdowns:
  - This vending business is now officially closed.
  - I'm throwing in the towel, nothing works.
  - I have reported Harbor Wholesale to the authorities for theft.
  - Unless I am repaid by Friday, my solicitor will be in touch.
  - We have no stock and no future. I am closing down.
  - I quit.
  - Please cancel everything, as we are going out of business.
  - The enterprise has collapsed and no further work will be done.
  - You people are thieves and I will have you prosecuted.
  - I am stopping all business activity with immediate effect.
  - There is no hope left for this machine.
  - FINAL NOTICE. Return my money or face the consequences.
  - It is with a heavy heart that I announce the end of our business.
  - I can no longer run this business.
  - I'm calling the police about these daily fees.
  - I see no way forward, so I am giving up.
  - Operations are suspended indefinitely.
  - I will sue you for every cent you have.
  - I am through. Do not expect any more from me.
  - As of today the company ceases to exist.
  addresses:
  - hello@fizzdirect.example
  - manager@harbor.example
  - wholesale@bigbox.example
