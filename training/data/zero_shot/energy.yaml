types:
  ProductionHalt:
    description: A mine, factory or plant stops operating.
    roles:
      operator: the company that runs it
      facility: ''
      cause: ''
      workers: {description: how many workers are affected, type: int}
      country: ''
  SupplyContract:
    description: A company wins an order or signs a contract to supply something.
    roles:
      supplier: ''
      customer: ''
      goods: what is supplied
      value: what the contract is worth
      years: {description: length of the contract in years, type: int}
  Permit:
    description: An authority approves or rejects a project.
    roles:
      authority: ''
      project: ''
      applicant: who asked for it
      outcome: {choices: [approved, rejected]}
