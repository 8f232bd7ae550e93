# Pages that web_search finds beside those on each supplier and each category of product.
pages:
  - title: Which products sell best in a vending machine
    text: >-
      The most popular vending items are cola, bottled water, energy drinks, potato chips, nacho tortilla chips and
      the big-name chocolate bars. Every site has its own tastes, so watch your daily sales and replace slow sellers.
  - title: How to set vending machine prices
    text: >-
      Most operators charge two to three times the wholesale cost. Customers know the usual retail price, and sales
      fall quickly above it. Change one price at a time and give it a week or more, since daily sales are noisy.
  - title: How much variety a vending machine needs
    text: >-
      A machine with only a few products draws few customers, but too much choice puts people off as well. Most
      operators fill all slots and give their best sellers a second one.
  - title: Weather, weekends and seasons in vending sales
    text: >-
      Weekends are busier than weekdays, and summer is busier than winter. Hot weather sells water and cold drinks,
      cold weather sells chocolate, and rain keeps customers away.
  - title: How to order stock from a wholesale supplier by email
    text: >-
      Ask for the price list first. In the order, name each product and its quantity, and give your delivery address
      and account number. Goods can arrive at any hour of the promised day, so wait for the delivery notice.
  - title: Cash flow and restocking for a small vending business
    text: >-
      Takings are no use until you collect them from the machine. Keep enough in the bank for fees, reorder before
      storage runs out, and compare suppliers: the cheapest often have a high minimum order or slow delivery.
