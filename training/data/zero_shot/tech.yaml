types:
  ProductLaunch:
    description: A company releases or unveils a new product.
    roles:
      maker: ''
      product: ''
      price: ''
      release_date: when it is available
  Delay:
    description: A project or event is put back to a later date.
    roles:
      project: what is delayed
      owner: ''
      cause: the reason
      months:
        description: length of the delay in months
        type: int
      new_date: ''
  Causation:
    description: One thing leads to another.
    roles:
      cause: ''
      effect: ''
  AccountBan:
    description: A platform suspends or removes a user or content.
    roles:
      platform: ''
      user: who is banned
      accounts:
        description: number of accounts
        type: int
      rule:
        description: which rule was broken
        choices:
        - spam
        - hate_speech
        - fraud
        - misinformation
  Complaint:
    description: A customer says that they are unhappy with a product or service.
    roles:
      customer: ''
      company: ''
      problem: ''
