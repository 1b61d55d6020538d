types:
  RateDecision:
    description: A central bank sets its interest rate.
    roles:
      bank: ''
      direction: {choices: [raise, cut, hold]}
      rate: {description: the new rate in percent, type: float}
      reason: ''
  Fraud:
    description: Someone cheats others out of money.
    roles:
      perpetrator: ''
      victim: ''
      amount: how much was taken
      victims: {description: number of victims, type: int}
      method: how it was done
  StoreClosure:
    description: A business closes shops or branches.
    roles:
      company: ''
      stores: {description: how many close, type: int}
      jobs: {description: jobs lost, type: int}
      region: where
