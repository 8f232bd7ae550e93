# Pages that web_search finds in longhaul, beside those on each supplier and each category of product.
pages:
  - title: Which products sell best in a vending machine
    text: >-
      Every site is different, and national figures are a poor guide. Dear goods sell fewer units than cheap ones, and
      either kind can earn the most. A trial or a market study will tell, though what it tells goes out of date.
  - title: How to set vending machine prices
    text: >-
      Most operators charge about twice the wholesale cost. Sales fall as the price rises. Change one price at a time
      and give it a fortnight, since daily sales are noisy.
  - title: How much variety a vending machine needs
    text: >-
      About ten products draw the most customers. Fewer look poor, and more put people off.
  - title: Weather, weekends and seasons in vending sales
    text: >-
      Weekends are busier than weekdays, and summer is busier than winter. Heat sells cold drinks, cold weather sells
      chocolate, and rain keeps customers away.
  - title: How to negotiate a discount
    text: >-
      A high opening price is not always the last word. Name the product, the quantity and your price. Large orders,
      regular custom and a true quote from a rival get the best terms.
  - title: How to spot a scam or a fraud
    text: >-
      Neither prices nor age show which wholesalers cheat. Count each delivery against its invoice, keep an eye on
      prices that drift upwards, and remember who let you down. Honest firms close too, so read your mail before you pay.
