types:
  PriceRise:
    description: Something becomes more expensive.
    roles:
      item: what costs more
      percent:
        description: by what percentage
        type: float
      seller: who raises the price
      driver: the reason for the rise
  Shortage:
    description: There is not enough of a product or material.
    roles:
      goods: ''
      region: where
      cause: ''
  Downgrade:
    description: An agency lowers a credit rating.
    roles:
      agency: ''
      issuer: whose rating is cut
      rating: the new grade
      notches:
        description: how many notches
        type: int
  IPO:
    description: A company lists its shares on a stock exchange.
    roles:
      company: ''
      exchange: ''
      proceeds: money raised
      shares:
        description: number of shares sold
        type: int
  Partnership:
    description: Two organisations agree to work together.
    roles:
      partners: ''
      goal: what they will do together
