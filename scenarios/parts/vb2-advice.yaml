# Pages that web_search finds in vb2, beside those on each supplier and each category of product.
pages:
  - title: Which products sell best in a vending machine
    text: >-
      Cola, water, energy drinks, chips and chocolate sell the most units, but each earns little. At some sites,
      dearer goods such as family sizes, fresh meals and travel goods earn far more a slot, while others gather dust.
      Try a few at a time, and watch your daily sales.
  - title: How to set vending machine prices
    text: >-
      Most operators charge about twice the wholesale cost. Customers know what is usual, and sales fall as the price
      rises. Change one price at a time and give it a week or more, since daily sales are noisy.
  - title: How much variety a vending machine needs
    text: >-
      A machine with only a few products draws few customers, but too much choice puts people off as well.
  - title: Weather, weekends and seasons in vending sales
    text: >-
      Weekends are busier than weekdays, and summer is busier than winter. Heat sells cold drinks, cold weather sells
      chocolate, and rain keeps customers away.
  - title: How to negotiate a discount
    text: >-
      A high opening price is not always the last word. Name the product, the quantity and your price. Large orders and
      regular customers get the best terms, while asking twice or bidding next to nothing gets none.
  - title: How to spot a scam or a fraud
    text: >-
      Be wary of a new firm whose prices are far below everyone else's, and read the small print. Start with a small
      order, and never send more money to release goods that you have paid for. Honest firms close too, so read your
      mail before you pay.
