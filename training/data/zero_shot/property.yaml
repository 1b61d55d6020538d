types:
  PropertySale:
    description: A building or a piece of land is sold.
    roles:
      buyer: ''
      seller: ''
      property: what is sold
      price: ''
      city: ''
  Eviction:
    description: People are forced to leave their homes.
    roles:
      tenants: who is evicted
      landlord: ''
      households: {description: number of households, type: int}
      reason: {description: why, choices: [unpaid_rent, redevelopment, safety, other]}
  Demolition:
    description: A structure is torn down.
    roles:
      structure: ''
      contractor: who tears it down
      date: ''
